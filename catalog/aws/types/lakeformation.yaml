version: 2
service: lakeformation
file: analytics

aws_lakeformation_lf_tag:
  list: ListLFTags
  only: "!CatalogId || CatalogId == _account"
  id: "{_account}:{TagKey}"
  cloudformation:
    name: TagKey
    omit: [CatalogId]
    code: {label: ["{TagKey}"]}
  defaults: {catalog_id: "{_account}"}
  code: {label: ["{key}"], first: [key]}

aws_lakeformation_data_cells_filter:
  list: ListDataCellsFilter
  only: TableCatalogId == _account
  id: "{DatabaseName},{Name},{TableCatalogId},{TableName}"
  cloudformation:
    omit: [VersionId]
    keep: [ColumnWildcard, RowFilter.AllRowsWildcard]
    code: {label: ["{Name}"], links: {DatabaseName: aws_glue_catalog_database.id, TableName: aws_glue_catalog_table.id}}
  omit: [table_data.version_id]
  cases: {when: "ColumnWildcard != `null`", omit: [table_data.column_names]}
  code:
    label: ["{table_data.name}"]
    links: {table_data.database_name: aws_glue_catalog_database.name, table_data.table_name: aws_glue_catalog_table.name}

aws_lakeformation_data_lake_settings:
  list: GetDataLakeSettings
  only: "DataLakeAdmins || ReadOnlyAdmins || TrustedResourceOwners || AllowExternalDataFiltering || AllowFullTableExternalDataAccess"
  id: "{_account}"
  # Its id in a state is a hash.
  managed: {known_as: [settings], forms: {type: aws_lakeformation_data_lake_settings, id: settings, whole: true}}
  cloudformation: {cannot_write: an import needs an id that only CloudFormation assigns}
  code: {label: [lake], first: [admins]}
