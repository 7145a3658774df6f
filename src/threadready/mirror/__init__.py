"""The commentable copy of a design document: a DOCX that reviewers mark up."""
