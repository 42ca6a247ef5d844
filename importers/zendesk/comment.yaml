# The API's list of a ticket's comments does not say which ticket. The account's JSON export does.
extends: _common.yaml
record: comment
recognise:
  all: [body, public]
  any: [html_body, author_id, ticket_id, type]
  marks: [plain_body, audit_id]
  called: [comments]
note:
  about: ticket_id
  to: [ticket]
  text: [body, plain_body]
  internal: {public: ['false', '0', 'no']}
dropped: [html_body, attachments, metadata, via]
spellings:
  parent_id: ticket_id
