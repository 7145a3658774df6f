# Written by threadready prepare and thread. Commit it: it holds no mail address.
version: 1
announced:
  - commit: bdbf679b673f121fc4daeca7a32c4281622d0a58
    implementation: 0e5ce8733a73d400a83c3c00684c4365f54e870a
    date: '2027-01-02'
    subject: '[DISCUSS] A store'
    document: a0fca16f41f6fdddde7e6adccec06d63
    mirror_url: https://example.org/copy
seen:
  - ab6f5b02dde34697
