aws_datapipeline_pipeline:
  list: {call: datapipeline:ListPipelines, items: pipelineIdList}
  id: "{id}"
  reads: [datapipeline:DescribePipelines]
  cloudformation:
    type: AWS::DataPipeline::Pipeline
    name: Name
    details:
      - {as: Pipeline, call: datapipeline:DescribePipelines, with: {pipelineIds: ["{id}"]}, items: "pipelineDescriptionList[0]"}
    lift: [Pipeline]
    settings:
      - set: {Activate: "pick(Pipeline.fields, 'key', '@pipelineState').stringValue == 'SCHEDULED'"}
        ignore: [fields]
  code: {file: analytics, words: [pipeline]}

aws_datapipeline_pipeline_definition:
  parent: aws_datapipeline_pipeline
  part: true
  list: {call: datapipeline:GetPipelineDefinition, with: {pipelineId: "{_parent.id}"}, absent: [PipelineDeletedException]}
  only: pipelineObjects
  id: "{_parent.id}"
  reads: [datapipeline:GetPipelineDefinition]
  cloudformation:
    type: AWS::DataPipeline::Pipeline
    inline: true
  code: {file: analytics, first: [pipeline_id], links: {pipeline_id: _parent.id}}
