extends: _incident.yaml
recognise:
  none: [sys_updated_at]
