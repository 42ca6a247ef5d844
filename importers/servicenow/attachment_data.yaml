# sys_attachment_doc: the bytes of attachments, in pieces.
extends: _common.yaml
record: attachment_data
recognise:
  all: [sys_attachment, position]
skip: is part of an attachment
