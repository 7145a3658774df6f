# Written by threadready mirror: what the commentable copy shows.
version: 1
commit: 0a30c0c5e4f1e376a3c2d37df65f7156a0339255
text: a0fca16f41f6fdddde7e6adccec06d63
