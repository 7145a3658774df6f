# Written by threadready comments. Commit it: it holds no reviewer's mail address.
version: 1
copies:
  - c16ab4d6e4b2
comments:
  - id: 155856e6
    state: resolved
    note: One is enough.
    author: Reviewer A
    date: '2027-01-02T17:25:36Z'
    text: Is one enough?
    quote: holds it all
    before: ed. Size. A record never exceeds 4 KiB. 2. Modules store.py
    after: . ☑ All is done.
    path: design.md
    line: 12
    commit: 0a30c0c5e4f1e376a3c2d37df65f7156a0339255
    last_word: author
  - id: 09c23aee
    state: resolved
    author: Reviewer B
    date: '2027-01-02T17:25:36Z'
    text: For now.
    reply_to: 155856e6
    quote: holds it all
    before: ed. Size. A record never exceeds 4 KiB. 2. Modules store.py
    after: . ☑ All is done.
    path: design.md
    line: 12
    commit: 0a30c0c5e4f1e376a3c2d37df65f7156a0339255
    last_word: author
