extends: _common.yaml
record: attachment
recognise:
  all: [file_name, table_name, table_sys_id]
skip: is an attachment
