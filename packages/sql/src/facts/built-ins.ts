// Each engine's own functions whose result depends on their arguments and the session's settings alone.

import type { Flavor } from "@whorl/core";
import { words } from "../text/words.ts";

/** Keywords and types that a parenthesis may follow, though they call nothing. */
export const isSyntax = words(`
  all and any array as asc at bernoulli between bigint binary bit both bpchar by case cast char character check
  columns conflict cube cycle day dec decimal default distinct double else end enum escape except exclude exists
  filter first float for from group groups having hour ilike in include insert int integer intersect interval into is join
  key lateral leading like limit map materialized minute month nchar next not nulls number numeric nvarchar offset on
  only operator or over overlaps partition pivot placing precision qualify range recursive references rename
  repeatable replace reservoir return returning returns rollup row rows sample second select set sets similar some
  struct symmetric system table tablesample then time timestamp timestamptz timetz to trailing try_cast union unique
  unpack unpivot using values varbinary varbit varchar variadic varying when where with within year zone`);

const everywhere = words(`
  abs acos asin atan atan2 avg ceil ceiling coalesce concat concat_ws cos cosh count cume_dist date degrees dense_rank
  exp first_value floor format json_array json_array_length json_object lag last_value lead length ln log log10 lower
  ltrim max min mod nth_value ntile nullif percent_rank pi pow power radians rank replace round row_number rtrim sign
  sin sinh sqrt substr substring sum tan tanh trim upper`);

const sqlite = words(`
  acosh asinh atanh char datetime generate_series glob group_concat hex if ifnull iif instr json json_each
  json_error_position json_extract json_group_array json_group_object json_insert json_patch json_pretty json_quote
  json_remove json_replace json_set json_tree json_type json_valid jsonb jsonb_array jsonb_each jsonb_extract
  jsonb_group_array jsonb_group_object jsonb_insert jsonb_object jsonb_patch jsonb_remove jsonb_replace jsonb_set
  jsonb_tree julianday like likelihood likely log2 median octet_length percentile percentile_cont percentile_disc
  printf quote soundex strftime string_agg time timediff total trunc typeof unhex unicode unistr unistr_quote
  unixepoch unlikely zeroblob`);

const duckdb = words(`
  acosh add age aggregate alias any_value apply approx_count_distinct approx_quantile approx_top_k arbitrary arg_max
  arg_max_null arg_max_nulls_last arg_min arg_min_null arg_min_nulls_last argmax argmin array_agg array_aggr
  array_aggregate array_append array_apply array_cat array_concat array_contains array_cosine_distance
  array_cosine_similarity array_cross_product array_distance array_distinct array_dot_product array_extract
  array_filter array_grade_up array_has array_has_all array_has_any array_indexof array_inner_product array_intersect
  array_length array_negative_dot_product array_negative_inner_product array_pop_back array_pop_front array_position
  array_prepend array_push_back array_push_front array_reduce array_resize array_reverse array_reverse_sort
  array_select array_slice array_sort array_to_json array_to_string array_to_string_comma_default array_transform
  array_unique array_value array_where array_zip ascii asinh atanh bar base64 bin bit_and bit_count bit_length bit_or
  bit_position bit_xor bitstring bitstring_agg bool_and bool_or can_cast_implicitly cardinality cast_to_type cbrt
  century char_length character_length chr combine constant_or_null contains corr cot count_if count_star countif
  covar_pop covar_samp create_sort_key damerau_levenshtein date_add date_diff date_part date_sub date_trunc datediff
  datepart datesub datetrunc day dayname dayofmonth dayofweek dayofyear days_in_month decade decode divide editdist3
  element_at encode ends_with entropy enum_code enum_first enum_last enum_range enum_range_boundary epoch epoch_ms
  epoch_ns epoch_us equi_width_bins era error even extract factorial favg fdiv fill filter finalize first flatten fmod
  format_bytes format_pg_type formatreadabledecimalsize formatreadablesize from_base64 from_binary from_hex from_json
  from_json_strict fsum gamma gcd generate_series generate_subscripts geomean geometric_mean get_bit get_type grade_up
  greatest greatest_common_divisor group_concat grouping grouping_id hamming hash hex histogram histogram_exact hour
  icu_sort_key if ifnull ilike_escape instr is_histogram_other_bin isfinite isinf isnan isodow isoyear jaccard
  jaro_similarity jaro_winkler_similarity json json_contains json_deserialize_sql json_each json_exists json_extract
  json_extract_path json_extract_path_text json_extract_string json_group_array json_group_object json_group_structure
  json_keys json_merge_patch json_pretty json_quote json_serialize_sql json_structure json_transform
  json_transform_strict json_tree json_type json_valid json_value julian kahan_sum kurtosis kurtosis_pop last last_day
  lcase lcm least least_common_multiple left left_grapheme len length_grapheme levenshtein lgamma like_escape list
  list_aggr list_aggregate list_any_value list_append list_apply list_approx_count_distinct list_avg list_bit_and
  list_bit_or list_bit_xor list_bool_and list_bool_or list_cat list_concat list_contains list_cosine_distance
  list_cosine_similarity list_count list_distance list_distinct list_dot_product list_element list_entropy
  list_extract list_filter list_first list_grade_up list_has list_has_all list_has_any list_histogram list_indexof
  list_inner_product list_intersect list_kurtosis list_kurtosis_pop list_last list_mad list_max list_median list_min
  list_mode list_negative_dot_product list_negative_inner_product list_pack list_position list_prepend list_product
  list_reduce list_resize list_reverse list_reverse_sort list_select list_sem list_skewness list_slice list_sort
  list_stddev_pop list_stddev_samp list_string_agg list_sum list_transform list_unique list_value list_var_pop
  list_var_samp list_where list_zip listagg log2 lpad mad make_date make_time make_timestamp make_timestamp_ms
  make_timestamp_ns make_timestamptz make_type map map_concat map_contains map_contains_entry map_contains_value
  map_entries map_extract map_extract_value map_from_entries map_keys map_to_pg_oid map_values max_by md5 md5_number
  md5_number_lower md5_number_upper mean median microsecond millennium millisecond min_by minute mismatches mode month
  monthname multiply nanosecond nextafter nfc_normalize normalized_interval not_ilike_escape not_like_escape
  octet_length ord overlay parse_dirname parse_dirpath parse_duckdb_log_message parse_filename parse_formatted_bytes
  parse_path pg_size_pretty pg_typeof position prefix printf product quantile quantile_cont quantile_disc quarter
  range rank_dense reduce regexp_escape regexp_extract regexp_extract_all regexp_full_match regexp_matches
  regexp_replace regexp_split_to_array regexp_split_to_table regr_avgx regr_avgy regr_count regr_intercept regr_r2
  regr_slope regr_sxx regr_sxy regr_syy remap_struct repeat repeat_row replace_type reverse right right_grapheme
  round_even roundbankers row row_to_json rpad second sem set_bit sha1 sha256 signbit skewness split split_part
  st_asbinary st_astext st_aswkb st_aswkt st_crs st_geomfromwkb st_intersects_extent st_setcrs starts_with stddev
  stddev_pop stddev_samp str_split str_split_regex strftime string_agg string_split string_split_regex string_to_array
  strip_accents strlen strpos strptime struct_concat struct_contains struct_extract struct_extract_at struct_has
  struct_indexof struct_insert struct_keys struct_pack struct_position struct_update struct_values substring_grapheme
  subtract suffix sum_no_overflow sumkahan switch time_bucket timetz_byte_comparable timezone timezone_hour
  timezone_minute to_base to_base64 to_binary to_centuries to_days to_decades to_hex to_hours to_json to_microseconds
  to_millennia to_milliseconds to_minutes to_months to_quarters to_seconds to_timestamp to_weeks to_years translate
  trunc try try_strptime typeof ucase unbin unhex unicode union_extract union_tag union_value unlist unnest
  unpivot_list url_decode url_encode uuid_extract_timestamp uuid_extract_version var_pop var_samp variance
  variant_bytes_to_variant variant_extract variant_normalize variant_to_parquet_variant variant_typeof vector_type
  wavg week weekday weekofyear weighted_avg xor year yearweek`);

const postgres = words(`
  acosd acosh age any_value area array_agg array_append array_cat array_dims array_fill array_length array_lower
  array_ndims array_position array_positions array_prepend array_remove array_replace array_to_json array_to_string
  array_upper ascii asind asinh atan2d atand atanh bit_and bit_count bit_length bit_or bit_xor bool bool_and bool_or
  box broadcast btrim cardinality cbrt char_length character_length chr circle convert convert_from convert_to corr
  cosd cot cotd covar_pop covar_samp date_add date_bin date_part date_subtract date_trunc daterange decode div encode
  enum_first enum_last enum_range every extract factorial family float4 float8 gcd generate_series generate_subscripts
  get_bit get_byte greatest grouping hashtext hashtextextended host initcap int2 int4 int4range int8 int8range isempty
  isfinite json_agg json_array_elements json_array_elements_text json_build_array json_build_object json_each
  json_each_text json_exists json_extract_path json_extract_path_text json_object_agg json_object_keys
  json_populate_record json_populate_recordset json_query json_strip_nulls json_table json_to_record json_to_recordset
  json_typeof json_value jsonb_agg jsonb_array_elements jsonb_array_elements_text jsonb_array_length jsonb_build_array
  jsonb_build_object jsonb_each jsonb_each_text jsonb_extract_path jsonb_extract_path_text jsonb_insert jsonb_object
  jsonb_object_agg jsonb_object_keys jsonb_path_exists jsonb_path_match jsonb_path_query jsonb_path_query_array
  jsonb_path_query_first jsonb_populate_record jsonb_populate_recordset jsonb_pretty jsonb_set jsonb_set_lax
  jsonb_strip_nulls jsonb_to_record jsonb_to_recordset jsonb_typeof justify_days justify_hours justify_interval lcm
  least left lower_inc lower_inf lpad make_date make_interval make_time make_timestamp make_timestamptz masklen md5
  min_scale mode netmask network normalize num_nonnulls num_nulls numrange octet_length overlay percentile_cont
  percentile_disc pg_size_pretty pg_typeof phraseto_tsquery plainto_tsquery point position quote_ident quote_literal
  quote_nullable range_agg range_intersect_agg range_merge regexp_count regexp_instr regexp_like regexp_match
  regexp_matches regexp_replace regexp_split_to_array regexp_split_to_table regexp_substr regr_avgx regr_avgy
  regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy repeat reverse right row_to_json rpad scale
  set_bit set_byte setweight sha224 sha256 sha384 sha512 sind split_part starts_with stddev stddev_pop stddev_samp
  string_agg string_to_array string_to_table strpos tand text timezone to_ascii to_char to_date to_hex to_json
  to_jsonb to_number to_timestamp to_tsquery to_tsvector translate trim_array trim_scale trunc ts_headline ts_rank
  ts_rank_cd tsrange tstzrange unistr unnest upper_inc upper_inf var_pop var_samp variance websearch_to_tsquery
  width_bucket xmlagg xmlconcat xmlelement xmlforest xpath xpath_exists`);

const trino = words(`
  all_match any_match any_value approx_distinct approx_most_frequent approx_percentile approx_set arbitrary array_agg
  array_distinct array_except array_histogram array_intersect array_join array_max array_min array_position
  array_remove array_sort array_union arrays_overlap at_timezone bit_count bitwise_and bitwise_and_agg
  bitwise_left_shift bitwise_not bitwise_or bitwise_or_agg bitwise_right_shift bitwise_xor bool_and bool_or
  cardinality cbrt checksum chr codepoint combinations contains contains_sequence corr cosine_similarity count_if
  covar_pop covar_samp crc32 current_timezone date_add date_diff date_format date_parse date_trunc day day_of_month
  day_of_week day_of_year dow doy e element_at every extract filter flatten format_datetime format_number from_base
  from_base64 from_base64url from_big_endian_64 from_hex from_iso8601_date from_iso8601_timestamp from_unixtime
  from_unixtime_nanos from_utf8 geometric_mean greatest grouping hamming_distance histogram hmac_md5 hmac_sha256 hour
  human_readable_seconds if infinity is_finite is_infinite is_json_scalar is_nan json_array_contains json_array_get
  json_exists json_extract json_extract_scalar json_format json_parse json_query json_size json_table json_value
  kurtosis last_day_of_month least levenshtein_distance listagg log2 lpad luhn_check map map_agg map_concat
  map_entries map_filter map_from_entries map_keys map_union map_values map_zip_with max_by md5 millisecond min_by
  minute month multimap_agg multimap_from_entries murmur3 nan ngrams none_match normalize parse_datetime
  parse_duration position quarter reduce reduce_agg regexp_count regexp_extract regexp_extract_all regexp_like
  regexp_position regexp_replace regexp_split regr_intercept regr_slope repeat reverse rpad second sequence sha1
  sha256 sha512 skewness slice soundex split split_part split_to_map split_to_multimap starts_with stddev stddev_pop
  stddev_samp strpos timezone_hour timezone_minute to_base to_base64 to_base64url to_big_endian_64 to_char to_date
  to_hex to_iso8601 to_milliseconds to_timestamp to_unixtime to_utf8 transform transform_keys transform_values
  translate trim_array truncate try typeof unnest url_decode url_encode url_extract_fragment url_extract_host
  url_extract_parameter url_extract_path url_extract_port url_extract_protocol url_extract_query var_pop var_samp
  variance week week_of_year width_bucket with_timezone word_stem xxhash64 year year_of_week yow zip zip_with`);

const BY_FLAVOR = { sqlite, duckdb, postgres, trino };

export function isBuiltIn(name: string, flavor: Flavor): boolean {
  return everywhere(name) || BY_FLAVOR[flavor](name);
}
