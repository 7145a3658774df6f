"""The English that carries a rule's force. An underscore joins the words of one expression."""

from typing import NamedTuple


def _in_order(text: str) -> list[str]:
    return [word.replace("_", " ") for word in text.split()]


def _expressions(text: str) -> frozenset[str]:
    return frozenset(_in_order(text))


class Force(NamedTuple):
    """A clause that has one of `firm` keeps its force where the restatement has one of `firm` or `loose`."""

    name: str
    firm: frozenset[str]
    loose: frozenset[str]


_PROHIBITIONS = "must_not must_never shall_not shall_never may_not may_never must_avoid not_allowed not_permitted"
NEVER = Force(
    "never",
    _expressions(
        f"""{_PROHIBITIONS} never not no none nothing nobody nowhere neither cannot zero without no_one no_two
        at_no_point at_no_time under_no_circumstances in_no_case on_no_account forbidden prohibited banned disallowed"""
    ),
    _expressions(
        """nor non 0 forbid forbids prohibit prohibits ban bans bars barred disallow disallows rules_out ruled_out
        rule_out exclude excludes excluded excluding prevent prevents prevented preclude precludes refuse refuses
        refused reject rejects rejected denies denied rather_than instead_of free lack lacks lacking absent
        impossible unable off_limits out_of_scope unchanged untouched unmodified unaffected intact immutable
        unsupported illegal invalid independent omits omitted kept_out keeps_out stays_out stay_out left_out
        as_it_was as_they_were"""
    ),
)
ONLY = Force(
    "only",
    _expressions("only solely exclusively sole nothing_but"),
    _expressions(
        """alone just purely strictly exclusive entirely single the_one limited restricted confined reserved limits
        restricts confines nothing_else nowhere_else no_other nothing_more unique provided unless"""
    ),
)
EVERY = Force(
    "every",
    _expressions("every all each always everything everyone everywhere at_all_times"),
    _expressions(
        """any anything whenever whatever whichever wherever invariably without_exception no_exception no_exceptions
        no_matter regardless entire whole throughout universally per apiece both intervals"""
    ),
)
MUST = Force(
    "must",
    _expressions("must shall required require requires mandatory has_to have_to"),
    _expressions(
        """need needs needed necessary requirement obliged obligatory obligation compulsory demands demanded mandates
        mandated enforced enforces guaranteed guarantees guarantee ensures is_to are_to non_negotiable essential
        calls_for insists bound_to hard"""
    )
    | _expressions(_PROHIBITIONS),
)
FORCES = (NEVER, ONLY, EVERY, MUST)
ABSOLUTES = NEVER.firm | ONLY.firm | EVERY.firm
NEGATING_PREFIXES = ("un", "non", "in", "im", "dis")

# These turn a "never" into an "only": no commit without a review.
EXCEPTIONS = _expressions(
    "unless except excepting exception exceptions other_than apart_from aside_from save_for anything_but"
)
OR = _expressions("or")
CONDITIONS = EXCEPTIONS | _expressions("without until outside beyond otherwise")

HEDGES = _expressions(
    """should ought usually typically generally normally ordinarily mostly mainly largely primarily ideally preferably
    preferred prefer prefers recommended encouraged discouraged advisable optional optionally sometimes occasionally
    rarely seldom hardly probably hopefully almost nearly virtually best_effort by_default in_general in_principle
    in_theory as_a_rule in_most_cases in_many_cases in_some_cases most_of_the_time for_the_most_part where_possible
    when_possible if_possible wherever_possible whenever_possible far_as_possible much_as_possible where_practical
    when_practical if_practical where_feasible when_feasible if_feasible where_appropriate when_appropriate
    as_appropriate where_applicable when_convenient where_convenient on_average aim_for aims_for aim_to aims_to try_to
    tries_to attempt_to attempts_to strive_to strives_to seek_to seeks_to tend_to tends_to need_not not_have_to
    not_need_to not_require not_required not_always not_necessarily not_guaranteed not_all not_every more_or_less"""
)
# Common in plain explanation, so these hedge only a phrase that closely follows the clause.
FAINT_HEDGES = _expressions(
    """may might could often some most many few little likely possibly perhaps eventually roughly approximately
    essentially similar partly partially in_practice intended_to meant_to expected_to supposed_to"""
)
# A clause that says one of these is not absolute itself.
LATITUDE = HEDGES | FAINT_HEDGES | _expressions("avoid avoids aim can")
_AVOIDANCE = _expressions("avoid avoids avoided avoiding missing nothing_else no_other")
NEGATIVE = NEVER.firm | NEVER.loose - {"nor"} | _AVOIDANCE

UPPER_BOUNDS = _expressions(
    """≤ <= at_most up_to max maximum cap caps capped ceiling within or_less or_fewer or_earlier or_lower or_older
    or_below at_or_below"""
)
LOWER_BOUNDS = _expressions(
    "≥ >= at_least min minimum floor or_more or_later or_newer or_higher or_above or_greater and_later at_or_above"
)
# A negation before one of these turns it round: no more than.
BELOW = _expressions("< under below less_than fewer_than smaller_than shorter_than lower_than")
ABOVE = _expressions(
    "> over above more_than greater_than larger_than longer_than higher_than bigger_than exceed exceeds exceeding"
)
EXACT = _expressions("exactly precisely")
CEILINGS = UPPER_BOUNDS | BELOW

# Expressions that hold a word of force and have none.
_IDIOMS = _expressions(
    """not_only not_just at_all whether_or_not if_any no_op each_other the_most after_all above_all all_or_nothing
    should_a should_an should_the should_it"""
)
MARKS = _IDIOMS.union(
    *(force.firm | force.loose for force in FORCES),
    *(OR, CONDITIONS, LATITUDE, NEGATIVE, UPPER_BOUNDS, LOWER_BOUNDS, BELOW, ABOVE, EXACT),
)

_ONES = _in_order(
    """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen"""
)
NUMBER_WORDS = {word: str(number) for number, word in enumerate(_ONES, 1)}
NUMBER_WORDS |= {"once": "1", "single": "1", "twice": "2", "both": "2", "several": "", "multiple": ""}
_TENS = {
    word: str(ten * 10)
    for ten, word in enumerate(_in_order("twenty thirty forty fifty sixty seventy eighty ninety"), 2)
}
NUMBER_WORDS |= _TENS | {f"{ten}-{one}": f"{_TENS[ten][0]}{NUMBER_WORDS[one]}" for ten in _TENS for one in _ONES[:9]}
# As often an article or a pronoun as a figure.
INCIDENTAL_NUMBERS = _expressions("one once single two both several 0")

# Plain words that a copy of a phrase may not simply leave out.
GUARANTEES = _expressions("atomically idempotent deterministic identical durable exactly strictly immediately")

# Each word on one side of a stroke is the opposite of each on the other.
OPPOSITES = [
    [side.split(",") for side in pair.split("/")]
    for pair in _in_order("""open/closed before/after success/failure succeeds/fails
    accept,allow,execute,run,apply,honour,honor,keep,retain/refuse,reject,deny,drop,dropped,discard,ignore,block
    major/minor enabled/disabled true/false increase/decrease inside/outside internal/external first/last
    same/different identical/different synchronous/asynchronous sync/async public/private include/exclude read/write
    add/remove early/late local/remote stateful/stateless commit/abort oldest/newest majority/minority""")
]

STOP_WORDS = _expressions(
    """a an the and or but so yet if then than that this these those there here it its they them their we our us you
    your is are was were be been being am do does did has have had will would of to in on at by for from with as into
    onto via through which who whose what when where while how why also such own itself very too s t e g i eg ie etc
    because since though although however hence thus therefore about up out"""
)
