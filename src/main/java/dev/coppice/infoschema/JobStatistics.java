package dev.coppice.infoschema;

/** Declares the columns of JOBS that describe BigQuery's own machinery, so that queries which name their fields run. */
final class JobStatistics {
    private static final String TABLE = "STRUCT<project_id STRING, dataset_id STRING, table_id STRING>";
    private static final String REASONS = "ARRAY<STRUCT<code STRING, message STRING>>";
    private static final String INDEX_USE = """
            index_usage_mode STRING,
            index_unused_reasons ARRAY<STRUCT<code STRING, message STRING, base_table %s, index_name STRING>>
            """.formatted(TABLE);

    static final String PLAN = """
            timeline ARRAY<STRUCT<elapsed_ms INT64, total_slot_ms INT64, pending_units INT64, completed_units INT64,
              active_units INT64, estimated_runnable_units INT64>>,
            job_stages ARRAY<STRUCT<name STRING, id INT64, start_ms INT64, end_ms INT64, input_stages ARRAY<INT64>,
              wait_ratio_avg FLOAT64, wait_ms_avg INT64, wait_ratio_max FLOAT64, wait_ms_max INT64,
              read_ratio_avg FLOAT64, read_ms_avg INT64, read_ratio_max FLOAT64, read_ms_max INT64,
              compute_ratio_avg FLOAT64, compute_ms_avg INT64, compute_ratio_max FLOAT64, compute_ms_max INT64,
              write_ratio_avg FLOAT64, write_ms_avg INT64, write_ratio_max FLOAT64, write_ms_max INT64,
              shuffle_output_bytes INT64, shuffle_output_bytes_spilled INT64, records_read INT64, records_written INT64,
              parallel_inputs INT64, completed_parallel_inputs INT64, status STRING,
              steps ARRAY<STRUCT<kind STRING, substeps ARRAY<STRING>>>, slot_ms INT64, compute_mode STRING>>
            """;

    static final String BI_ENGINE = """
            bi_engine_statistics STRUCT<bi_engine_mode STRING, bi_engine_reasons %s, acceleration_mode STRING>
            """.formatted(REASONS);

    static final String QUERY_INFO = """
            STRUCT<resource_warning STRING, optimization_details JSON, query_hashes STRUCT<normalized_literals STRING>,
              performance_insights STRUCT<avg_previous_execution_ms INT64,
                stage_performance_standalone_insights ARRAY<STRUCT<stage_id INT64, slot_contention BOOL,
                  insufficient_shuffle_quota BOOL, bi_engine_reasons %s,
                  high_cardinality_joins ARRAY<STRUCT<left_rows INT64, right_rows INT64, output_rows INT64,
                    step_index INT64>>,
                  partition_skew STRUCT<skew_sources ARRAY<STRUCT<stage_id INT64>>>>>,
                stage_performance_change_insights ARRAY<STRUCT<stage_id INT64,
                  input_data_change STRUCT<records_read_diff_percentage FLOAT64>>>>>
            """.formatted(REASONS);

    static final String MATERIALIZED_VIEWS = """
            materialized_view_statistics STRUCT<materialized_view ARRAY<STRUCT<table_reference %s, chosen BOOL,
              estimated_bytes_saved INT64, rejected_reason STRING>>>
            """.formatted(TABLE);

    static final String SERVICES = """
            metadata_cache_statistics STRUCT<table_metadata_cache_usage ARRAY<STRUCT<table_reference %1$s,
              unused_reason STRING, explanation STRING, staleness_seconds INT64, table_type STRING>>>,
            search_statistics STRUCT<%2$s>,
            vector_search_statistics STRUCT<%2$s, stored_columns_usages ARRAY<STRUCT<is_query_accelerated BOOL,
              base_table %1$s,
              stored_columns_unused_reasons ARRAY<STRUCT<code STRING, message STRING, uncovered_columns ARRAY<STRING>>>>>>,
            external_service_costs ARRAY<STRUCT<external_service STRING, bytes_processed INT64, bytes_billed INT64,
              slot_ms INT64, reserved_slot_count INT64, billing_method STRING>>,
            total_services_sku_slot_ms INT64
            """.formatted(TABLE, INDEX_USE);

    private JobStatistics() {}
}
