# The whole configuration of the test's searx: no stock settings are merged in.
# It has one engine, no plugin, no autocomplete and no checker schedule, so its
# only requests go to the mock.
general:
  debug: false
  instance_name: test
search:
  safe_search: 0
  autocomplete: ""
  default_lang: ""
  ban_time_on_fail: 5
  max_ban_time_on_fail: 120
server:
  bind_address: 127.0.0.1
  port: ${PORT}
  secret_key: only-for-this-test
  base_url: false
  image_proxy: false
  http_protocol_version: "1.0"
ui:
  static_path: /usr/share/python3-searx/static
  templates_path: /usr/share/python3-searx/templates
  default_theme: oscar
outgoing:
  request_timeout: 30.0
enabled_plugins: []
engines:
  # Of the generic engines, only this one passes on a locale's region.
  - name: mock
    engine: searx_engine
    shortcut: mock
    categories: general
    instance_urls: ["${UPSTREAM}"]
    enable_http: true
locales:
  en: English
doi_resolvers:
  unused: https://doi.invalid/
default_doi_resolver: unused
