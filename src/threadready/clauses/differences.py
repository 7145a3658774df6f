"""Everything by which a restatement differs from its clause."""

from threadready.clauses import addition_rules, force_rules, scope_rules, term_rules
from threadready.clauses.comparison import Comparison, Difference
from threadready.clauses.constitution import Clause
from threadready.clauses.matching import Sentence
from threadready.findings import InputError

MOST_PHRASES = 200
_RULES = (
    term_rules.lost_items,
    term_rules.changed_identifiers,
    term_rules.changed_names,
    term_rules.changed_figures,
    force_rules.lost_force,
    force_rules.lost_guarantees,
    addition_rules.flipped,
    addition_rules.added_hedges,
    addition_rules.added_exceptions,
    scope_rules.swapped_sides,
    scope_rules.escaped_terms,
    scope_rules.added_qualifiers,
)


def find_differences(clause: Clause, sentences: list[Sentence]) -> list[Difference]:
    if not sentences:
        return [Difference("clause", clause.label)]
    pair = Comparison(clause, sentences)
    if max(len(pair.source), len(pair.restated)) > MOST_PHRASES:
        message = f"“{clause.label}” or its restatement is longer than the limit of {MOST_PHRASES} phrases."
        raise InputError.at(sentences[0].place(), message, "Give it a check of its own, where its items are clauses.")
    return list(dict.fromkeys(difference for rule in _RULES for difference in rule(pair)))
