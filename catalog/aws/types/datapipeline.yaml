version: 2
service: datapipeline
file: analytics

aws_datapipeline_pipeline:
  list: {call: ListPipelines, items: pipelineIdList}
  id: "{id}"
  reads: [DescribePipelines]
  cloudformation:
    type: AWS::DataPipeline::Pipeline
    details: {as: Pipeline, call: DescribePipelines, with: {pipelineIds: ["{id}"]}, items: "pipelineDescriptionList[0]"}
    lift: [Pipeline]
    set: {Activate: "pick(Pipeline.fields, 'key', '@pipelineState').stringValue == 'SCHEDULED'"}
    omit: [fields]
  code: {words: [pipeline]}

aws_datapipeline_pipeline_definition:
  part_of: aws_datapipeline_pipeline
  list: {call: GetPipelineDefinition, with: {pipelineId: "{_parent.id}"}, absent: [PipelineDeletedException]}
  only: pipelineObjects
  reads: [GetPipelineDefinition]
  cloudformation: {in_parent: true}
  code: {first: [pipeline_id], links: {pipeline_id: _parent.id}}
