version: 2
service: datapipeline
file: analytics

aws_datapipeline_pipeline:
  list: ListPipelines
  cloudformation:
    details: {as: Pipeline, call: DescribePipelines, items: "pipelineDescriptionList[0]"}
    lift: [Pipeline]
    set: {Activate: "pick(Pipeline.fields, 'key', '@pipelineState').stringValue == 'SCHEDULED'"}
    omit: [fields]
  code: {words: [pipeline]}

aws_datapipeline_pipeline_definition:
  part_of: aws_datapipeline_pipeline
  list: {call: GetPipelineDefinition, absent: [PipelineDeletedException]}
  only: pipelineObjects
  cloudformation: {in_parent: true}
  code: {first: [pipeline_id], links: {pipeline_id: _parent.id}}
