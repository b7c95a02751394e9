aws_lakeformation_lf_tag:
  list: {call: lakeformation:ListLFTags, items: LFTags}
  only: "!CatalogId || CatalogId == _account"
  id: "{_account}:{TagKey}"
  reads: [lakeformation:GetLFTag]
  cloudformation:
    type: AWS::LakeFormation::Tag
    name: TagKey
    ref: "{TagKey}"
    settings:
      - ignore: [CatalogId]
    code: {label: ["{TagKey}"]}
  settings:
    - defaults: {catalog_id: "{_account}"}
  code: {file: analytics, label: ["{key}"], first: [key]}

aws_lakeformation_data_cells_filter:
  list: {call: lakeformation:ListDataCellsFilter, items: DataCellsFilters}
  only: TableCatalogId == _account
  id: "{DatabaseName},{Name},{TableCatalogId},{TableName}"
  reads: [lakeformation:GetDataCellsFilter]
  cloudformation:
    type: AWS::LakeFormation::DataCellsFilter
    name: Name
    settings:
      - {ignore: [VersionId], keep: [ColumnWildcard, RowFilter.AllRowsWildcard]}
    code: {label: ["{Name}"], links: {DatabaseName: aws_glue_catalog_database.id, TableName: aws_glue_catalog_table.id}}
  settings:
    - assigned: [table_data.version_id]
    - {when: "ColumnWildcard != `null`", restated: [table_data.column_names]}
  code:
    file: analytics
    label: ["{table_data.name}"]
    links: {table_data.database_name: aws_glue_catalog_database.name, table_data.table_name: aws_glue_catalog_table.name}

aws_lakeformation_data_lake_settings:
  list: {call: lakeformation:GetDataLakeSettings, items: DataLakeSettings}
  only: "DataLakeAdmins || ReadOnlyAdmins || TrustedResourceOwners || AllowExternalDataFiltering || AllowFullTableExternalDataAccess"
  id: "{_account}"
  reads: [lakeformation:GetDataLakeSettings]
  # Its id in a state is a hash.
  managed: {known_as: [settings], forms: [{type: aws_lakeformation_data_lake_settings, id: settings, whole: true}]}
  cloudformation:
    settings:
      - lacks: an import needs an id that only CloudFormation assigns
  code: {file: analytics, label: [lake], first: [admins]}
