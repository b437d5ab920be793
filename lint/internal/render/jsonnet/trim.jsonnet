// Leaves out of a program's value the bulky parts that no reader takes. jsonnet is lazy, so they are never computed.
// In kube-prometheus they are nine tenths of the work.
local field(object, name) = if std.objectHas(object, name) then object[name];
local mapFields(change, object) = { [name]: change(name) for name in std.objectFields(object) };

local holdsDashboards(object) =
  local metadata = std.asciiLower(std.toString(field(object, 'metadata')));
  std.all([std.findSubstr(word, metadata) != [] for word in ['grafana', 'dashboard']]);

local withoutJSON(data) = mapFields(function(name) if std.endsWith(name, '.json') then '' else data[name], data);

local trim(value) =
  if std.isArray(value) then std.map(trim, value)
  else if !std.isObject(value) then value
  else
    local kind = field(value, 'kind');
    local with(changed, new) = mapFields(function(name) if name == changed then new else value[name], value);
    if !std.isString(kind) || std.endsWith(kind, 'List') || kind == 'Environment' then
      mapFields(function(name) trim(value[name]), value)
    else if kind == 'CustomResourceDefinition' || kind == 'PrometheusRule' then with('spec', {})
    else if kind == 'ConfigMap' && std.isObject(field(value, 'data')) && holdsDashboards(value) then
      with('data', withoutJSON(value.data))
    else value;

trim
