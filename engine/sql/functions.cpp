#include "sql/functions.h"

#include "base/text.h"

#include <unordered_map>

namespace daybook::sql {

namespace {

/// Built-in functions of any of the warehouses. No name here has another kind on another of them.
constexpr std::string_view scalarFunctions =
    "abs acos add_months adddate age array_append array_cat array_construct array_contains array_length "
    "array_position array_remove array_size array_to_string ascii asin atan atan2 bit_length btrim "
    "cardinality cbrt ceil ceiling char char_length character_length charindex chr concat concat_ws "
    "contains conv convert convert_from convert_timezone convert_to convert_tz cos crc32 curdate "
    "current_date current_datetime current_timestamp date date_add date_bin date_diff date_format "
    "date_part date_sub date_trunc dateadd datediff datetime datetime_add datetime_diff datetime_sub "
    "datetime_trunc day dayname dayofmonth dayofweek dayofyear decode degrees div div0 elt encode "
    "ends_with endswith exp extract farm_fingerprint field find_in_set floor format format_date "
    "format_datetime format_timestamp from_unixtime hash hashtext hex hour if iff ifnull iif initcap "
    "instr isfinite isnull json json_array json_array_length json_build_array json_build_object "
    "json_contains json_extract json_extract_path json_extract_path_text json_extract_scalar json_length "
    "json_object json_query json_quote json_type json_typeof json_unquote json_valid json_value "
    "jsonb_array_length jsonb_build_array jsonb_build_object jsonb_exists jsonb_extract_path "
    "jsonb_extract_path_text jsonb_path_exists jsonb_path_query_first jsonb_set jsonb_strip_nulls "
    "jsonb_typeof julianday last_day lcase left len length like_escape ln locate log log10 log2 lower "
    "lpad ltrim make_date make_interval make_time make_timestamp makedate md5 mid minute mod month "
    "monthname now nullifzero num_nonnulls num_nulls nvl nvl2 object_construct octet_length overlay "
    "parse_date parse_json parse_timestamp pi position pow power printf quarter quote radians "
    "regexp_contains regexp_count regexp_extract regexp_instr regexp_like regexp_match regexp_replace "
    "regexp_split_to_array regexp_substr repeat replace reverse right round row_to_json rpad rtrim "
    "safe_divide second sha1 sha2 sha256 sha512 sign similar_to_escape sin split split_part sqrt "
    "starts_with startswith str_to_date strftime string_to_array strpos subdate substr substring "
    "substring_index tan time timediff timestamp timestamp_add timestamp_diff timestamp_micros "
    "timestamp_millis timestamp_seconds timestamp_sub timestamp_trunc timestampadd timestampdiff timezone "
    "to_char to_date to_days to_hex to_json to_json_string to_jsonb to_number to_timestamp to_varchar "
    "translate trim trunc truncate try_to_date try_to_number try_to_timestamp typeof ucase unhex unicode "
    "unix_seconds unix_timestamp unixepoch upper utc_timestamp week weekday weekofyear width_bucket year "
    "yearweek zeroifnull";

constexpr std::string_view expandingFunctions =
    "generate_series generate_subscripts json_array_elements json_array_elements_text json_each "
    "json_each_text json_object_keys json_to_record json_to_recordset json_tree jsonb_array_elements "
    "jsonb_array_elements_text jsonb_each jsonb_each_text jsonb_object_keys jsonb_path_query "
    "jsonb_to_record jsonb_to_recordset regexp_matches regexp_split_to_table string_to_table unnest";

constexpr std::string_view aggregateFunctions =
    "any_value approx_count_distinct array_agg avg bit_and bit_or bit_xor bool_and bool_or booland_agg "
    "boolor_agg corr count count_if countif covar_pop covar_samp cume_dist dense_rank every first_value "
    "group_concat json_agg json_arrayagg json_group_array json_group_object json_object_agg "
    "json_objectagg jsonb_agg jsonb_object_agg lag last_value lead listagg logical_and logical_or max "
    "max_by median min min_by mode nth_value ntile percent_rank percentile_cont percentile_disc rank "
    "regr_intercept regr_slope row_number std stddev stddev_pop stddev_samp string_agg sum total var_pop "
    "var_samp variance";

std::unordered_map<std::string_view, FunctionKind> kindsByName() {
    std::unordered_map<std::string_view, FunctionKind> kinds;
    for (const auto& [names, kind] : {std::pair(scalarFunctions, FunctionKind::Scalar),
                                      std::pair(expandingFunctions, FunctionKind::Expanding),
                                      std::pair(aggregateFunctions, FunctionKind::Aggregate)}) {
        for (const std::string_view name : split(names, " "))
            kinds.emplace(name, kind);
    }
    return kinds;
}

} // namespace

FunctionKind functionKind(std::string_view name, std::size_t arguments, Flavour flavour) {
    if (flavour == Flavour::Sqlite && arguments > 1 && (name == "min" || name == "max"))
        return FunctionKind::Scalar;
    static const auto kinds = kindsByName();
    const auto found = kinds.find(name);
    return found == kinds.end() ? FunctionKind::Unknown : found->second;
}

} // namespace daybook::sql
