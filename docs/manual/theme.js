// Material leaves its search dialog without a name for screen readers.
document.querySelector(".md-search")?.setAttribute("aria-label", "Search");
// A table that scrolls must be within the keyboard's reach.
document$.subscribe(() => document.querySelectorAll(".md-typeset table").forEach((table) => { table.tabIndex = 0; }));
