/**
 * Words that may stand before `(`: syntax, types, and the functions of SQLite and PostgreSQL that
 * change nothing.
 */
export const SQL_CALLABLE = `
  all and any array as between by case cast cube distinct else except exists explain filter from
  group grouping having ilike in intersect is join lateral like limit materialized not offset on or
  over rollup row select sets some then union using values when where

  bit char character decimal float interval numeric time timestamp timestamptz varchar varying

  array_agg avg bit_and bit_or bool_and bool_or corr count covar_pop covar_samp every group_concat
  max min mode percentile_cont percentile_disc regr_intercept regr_slope stddev stddev_pop
  stddev_samp string_agg sum total var_pop var_samp variance cume_dist dense_rank first_value lag
  last_value lead nth_value ntile percent_rank rank row_number

  coalesce greatest ifnull iif least nullif num_nonnulls num_nulls typeof abs acos asin atan atan2
  cbrt ceil ceiling cos degrees div exp floor ln log log10 log2 mod pi pow power radians random
  round sign sin sqrt tan trunc width_bucket

  ascii btrim char_length chr concat concat_ws convert_from decode encode format glob hex initcap
  instr left length lower lpad ltrim md5 octet_length overlay position printf quote quote_ident
  quote_literal regexp_count regexp_like regexp_match regexp_matches regexp_replace
  regexp_split_to_array regexp_split_to_table regexp_substr repeat replace reverse right rpad rtrim
  sha256 similarity split_part starts_with string_to_array strpos substr substring to_char to_hex
  to_number translate trim unaccent unicode upper

  age clock_timestamp date date_bin date_part date_trunc datetime daterange extract julianday
  justify_interval make_date make_interval make_timestamp now strftime timediff timezone to_date
  to_timestamp tsrange tstzrange unixepoch

  array_append array_cat array_length array_lower array_position array_remove array_to_json
  array_to_string array_upper cardinality generate_series generate_subscripts unnest plainto_tsquery
  to_tsquery to_tsvector ts_rank websearch_to_tsquery bm25 highlight snippet

  json json_agg json_array json_array_elements json_array_elements_text json_array_length
  json_build_array json_build_object json_each json_each_text json_extract json_extract_path
  json_extract_path_text json_group_array json_group_object json_object json_object_agg
  json_object_keys json_tree json_type json_typeof json_valid jsonb_agg jsonb_array_elements
  jsonb_array_elements_text jsonb_array_length jsonb_build_array jsonb_build_object jsonb_each
  jsonb_each_text jsonb_extract_path jsonb_extract_path_text jsonb_object_agg jsonb_object_keys
  jsonb_path_exists jsonb_path_query jsonb_pretty jsonb_typeof row_to_json to_json to_jsonb

  col_description current_database current_schema current_setting format_type has_schema_privilege
  has_table_privilege obj_description pg_backend_pid pg_blocking_pids pg_column_size
  pg_database_size pg_get_constraintdef pg_get_expr pg_get_functiondef pg_get_indexdef
  pg_get_serial_sequence pg_get_triggerdef pg_get_userbyid pg_get_viewdef pg_indexes_size
  pg_is_in_recovery pg_relation_size pg_size_pretty pg_table_is_visible pg_table_size
  pg_total_relation_size pg_typeof to_regclass version sqlite_version pragma_foreign_key_list
  pragma_index_info pragma_index_list pragma_table_info pragma_table_list pragma_table_xinfo`;
