# Prometheus rules for graphmem. Scrape /metrics of every API process, under the job name graphmem.
groups:
  - name: graphmem
    rules:
      - alert: RecallIsSlow
        expr: >
          histogram_quantile(0.95, sum by (le) (rate(graphmem_request_seconds_bucket{route="/v1/recall", status="200"}[5m]))) > 0.3
        for: 10m
        annotations: {summary: "The p95 of recall is over 300 ms."}
      - alert: RequestsAreRefused
        expr: sum(rate(graphmem_request_seconds_count{status=~"429|5.."}[5m])) / sum(rate(graphmem_request_seconds_count[5m])) > 0.01
        for: 5m
        annotations: {summary: "More than 1% of requests get 429 or 5xx."}
      - alert: Neo4jIsAway
        expr: graphmem_neo4j_up == 0 or up{job="graphmem"} == 0
        for: 1m
        annotations: {summary: "An API process is down, or cannot reach Neo4j."}
      - alert: JobsAreSetAside
        expr: max(graphmem_jobs_set_aside) > 0
        annotations: {summary: "A job kept failing: see `graphmem jobs list`."}
