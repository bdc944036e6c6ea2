# Deployments of Seedloft's flows, for a Prefect worker. docs/flows.md shows how to create and run them.
# `seedloft serve` does not read this file: its schedules are in each collection.toml.
# Set SEEDLOFT_COLLECTION to the collection's folder, as an absolute path, before `prefect deploy --all`.
name: seedloft

# A worker imports the installed package, so there is no code to build, push or pull.
build: []
push: []
pull: []

definitions:
  only_due: &only_due
    collection: "{{ $SEEDLOFT_COLLECTION }}"
    due: true
  shared: &shared
    name: seedloft
    parameters:
      collection: "{{ $SEEDLOFT_COLLECTION }}"
    # While one run is at work, the next waits on the server and takes up no process.
    concurrency_limit: 1
    work_pool:
      name: seedloft
      job_variables:
        env:
          DO_NOT_TRACK: "1"
          PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY: "false"
          PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS: "false"

# Times are UTC. Between them, the four schedules do each stage once.
deployments:
  - <<: *shared
    flow_name: collect-and-score
    entrypoint: seedloft.flows.pipeline.collect_and_score
    schedules:
      - cron: "7 */6 * * *"
  - <<: *shared
    flow_name: capture
    entrypoint: seedloft.flows.pipeline.capture
    parameters: *only_due
    schedules:
      - cron: "37 */6 * * *"
  - <<: *shared
    flow_name: harvest
    entrypoint: seedloft.flows.pipeline.harvest
    parameters: *only_due
    schedules:
      - cron: "7 3-21/6 * * *"
  - <<: *shared
    flow_name: verify
    entrypoint: seedloft.flows.pipeline.verify
    schedules:
      - cron: "7 1 1 * *"

  # On request only: a schedule here would repeat the work above.
  - <<: *shared
    flow_name: pipeline
    entrypoint: seedloft.flows.pipeline.pipeline
  - <<: *shared
    flow_name: collect
    entrypoint: seedloft.flows.pipeline.collect
  - <<: *shared
    flow_name: score
    entrypoint: seedloft.flows.pipeline.score
