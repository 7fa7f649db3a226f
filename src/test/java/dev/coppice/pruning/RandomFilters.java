package dev.coppice.pruning;

import dev.coppice.type.SqlLiterals;
import dev.coppice.type.Type;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Filters on a {@link RandomTable}, none of which fails, with constants near its values. */
public record RandomFilters(Random random, RandomTable table, String qualifier) {
    private static final List<String> ZONES =
            List.of("UTC", "Europe/Berlin", "America/St_Johns", "America/Sao_Paulo", "Asia/Tokyo", "-09:30");
    private static final List<String> DATE_PARTS = List.of("DAY", "WEEK", "MONTH", "QUARTER", "YEAR");
    private static final List<String> WHOLE_PARTS =
            List.of("DAY", "WEEK(TUESDAY)", "ISOWEEK", "MONTH", "QUARTER", "YEAR", "ISOYEAR");

    public RandomFilters on(String alias) {
        return new RandomFilters(random, table, alias + ".");
    }

    public String filter() {
        return filter(random.nextInt(3));
    }

    private String filter(int depth) {
        if (depth == 0) {
            return random.nextInt(7) == 0 ? textTest() : comparison(term());
        }
        return switch (random.nextInt(8)) {
            case 0, 1, 2 -> "(" + filter(depth - 1) + " AND " + filter(depth - 1) + ")";
            case 3, 4, 5 -> "(" + filter(depth - 1) + " OR " + filter(depth - 1) + ")";
            case 6 -> "(NOT " + filter(depth - 1) + ")";
            default -> "((" + filter(depth - 1) + ") IS " + pick("", "NOT ") + pick("NULL", "TRUE", "FALSE") + ")";
        };
    }

    /** An expression of one column, with {@code #} for the column. Over one of its values it gives a constant. */
    private record Term(String column, String form) {}

    /** A comparison of one of these columns, inside functions. */
    public String wrapped(String... columns) {
        return comparison(term(pick(columns)));
    }

    private String comparison(Term term) {
        String value = term.form.replace("#", qualifier + term.column);
        Supplier<String> constant =
                () -> term.form.replace("#", random.nextInt(15) == 0 ? nullOf(term.column) : literal(term.column));
        String operator = pick("=", "<>", "<", "<=", ">", ">=");
        String not = pick("", "", "NOT ");
        return switch (random.nextInt(10)) {
            case 0 -> value + " " + not + "BETWEEN " + constant.get() + " AND " + constant.get();
            case 1 -> value + " " + not + "IN (" + constant.get() + ", " + constant.get() + ", " + constant.get() + ")";
            case 2 -> value + " " + not + "IN UNNEST([" + constant.get() + ", " + constant.get() + "])";
            case 3 -> value + " IS " + not + pick("NULL", "DISTINCT FROM " + constant.get());
            case 4 -> constant.get() + " " + operator + " " + value;
            default -> value + " " + operator + " " + constant.get();
        };
    }

    private Term term() {
        String column = pick("id", "i", "n", "f", "s", "y", "b", "m", "d", "d", "dt", "ts", "ts");
        return random.nextBoolean() ? new Term(column, "#") : term(column);
    }

    private Term term(String column) {
        return new Term(
                column,
                switch (column) {
                    case "i" -> pick("CAST(# AS FLOAT64)", "CAST(# AS NUMERIC)", "DIV(#, 3)", "IFNULL(#, 41)");
                    case "n", "id" ->
                        pick(
                                "(# + 3)",
                                "(# - 1)",
                                "(# * 7)",
                                "DIV(#, 10)",
                                "ABS(#)",
                                "COALESCE(#, 5)",
                                "(# / 2)",
                                "TIMESTAMP_MILLIS(#)",
                                "DATE(TIMESTAMP_SECONDS(# * 9000))");
                    case "s" ->
                        pick(
                                "LEFT(#, " + random.nextInt(3) + ")",
                                "SUBSTR(#, 1, 2)",
                                "SUBSTR(#, 2)",
                                "LOWER(#)",
                                "IFNULL(#, 'b')");
                    case "f" -> pick("IS_NAN(#)", "IFNULL(#, CAST('NaN' AS FLOAT64))", "IFNULL(#, 0)");
                    case "d" -> ofDate("#");
                    case "dt" -> ofDatetime("#");
                    case "ts" -> ofTimestamp();
                    default -> "#";
                });
    }

    private String ofDate(String date) {
        return pick(
                date,
                safe() + "DATE_TRUNC(" + date + ", " + pick(WHOLE_PARTS) + ")",
                safe() + "DATE_" + pick("ADD(", "SUB(") + date + ", " + interval(pick(DATE_PARTS)) + ")",
                difference("DATE", date, literal("d"), pick(WHOLE_PARTS)),
                "EXTRACT(" + pick("YEAR", "MONTH") + " FROM " + date + ")",
                "FORMAT_DATE(" + format() + ", " + date + ")",
                "CAST(" + date + " AS " + pick("STRING", "DATETIME", "TIMESTAMP") + ")",
                "UNIX_DATE(" + date + ")",
                table.hasCalendarEnds() ? date : "(" + date + pick(" + 2", " - INTERVAL 1 MONTH") + ")");
    }

    private String ofDatetime(String time) {
        return pick(
                time,
                ofDate(pick("DATE(" + time + ")", "CAST(" + time + " AS DATE)")),
                safe() + "DATETIME_TRUNC(" + time + ", " + pick("HOUR", "SECOND", pick(WHOLE_PARTS)) + ")",
                safe() + "DATETIME_ADD(" + time + ", " + interval(pick("HOUR", "DAY", "MONTH")) + ")",
                difference("DATETIME", time, literal("dt"), pick("HOUR", "MINUTE", pick(WHOLE_PARTS))),
                "CAST(" + time + " AS " + pick("STRING", "TIMESTAMP") + ")");
    }

    private String ofTimestamp() {
        String zone = random.nextBoolean() ? "" : ", '" + pick(ZONES) + "'";
        return pick(
                "DATE(#" + zone + ")",
                ofDate("DATE(#" + zone + ")"),
                ofDatetime("DATETIME(#" + zone + ")"),
                safe() + "TIMESTAMP_TRUNC(#, " + pick("HOUR", "DAY", pick(WHOLE_PARTS)) + zone + ")",
                safe() + "TIMESTAMP_" + pick("ADD", "SUB") + "(#, " + interval(pick("MINUTE", "DAY")) + ")",
                difference("TIMESTAMP", "#", literal("ts"), pick("HOUR", "DAY")),
                "EXTRACT(" + pick("DATE", "YEAR", "HOUR") + " FROM #" + zone.replace(",", " AT TIME ZONE") + ")",
                "FORMAT_TIMESTAMP(" + format() + ", #" + zone + ")",
                pick("UNIX_SECONDS(#)", "UNIX_MILLIS(#)", "CAST(# AS STRING)", "CAST(# AS DATE)"),
                table.hasCalendarEnds() ? "#" : "(# - INTERVAL 90 MINUTE)");
    }

    private String textTest() {
        String text = (String) table.value("s");
        String start = text.substring(
                0, text.offsetByCodePoints(0, random.nextInt(text.codePointCount(0, text.length()) + 1)));
        String escaped = start.replaceAll("[%_\\\\]", "\\\\$0");
        String like = qualifier + "s " + pick("", "NOT ") + "LIKE ";
        return pick(
                like + SqlLiterals.string(escaped + pick("%", "%", "", "_", "%a", "%%")),
                like + SqlLiterals.string("%" + escaped),
                "STARTS_WITH(" + qualifier + "s, " + SqlLiterals.string(start) + ")",
                "STARTS_WITH(" + qualifier + "y, " + literal("y") + ")",
                "REGEXP_CONTAINS(" + qualifier + "s, " + pick("'^a'", "'^ab'", "'^a|b'", "'^a?'", "'z'") + ")",
                qualifier
                        + pick(
                                "b",
                                "n >= 2.5",
                                "n <> 2.5",
                                "n < " + qualifier + "id",
                                "n IN (" + qualifier + "id, 3)"));
    }

    private String difference(String type, String time, String other, String part) {
        return type + "_DIFF(" + pick(time + ", " + other, other + ", " + time) + ", " + part + ")";
    }

    private String interval(String part) {
        return "INTERVAL " + (random.nextInt(9) - 3) + " " + part;
    }

    private String format() {
        return pick("'%F'", "'%Y%m%d'", "'%Y-%m'", "'%Y'", "'%d'", "'%Y/%m/%d'", "'%F %T'", "'%Y%m%dT%H'");
    }

    private String safe() {
        return table.hasCalendarEnds() || random.nextInt(4) == 0 ? "SAFE." : "";
    }

    private String literal(String column) {
        return "(" + SqlLiterals.of(typeOf(column), table.value(column)) + ")";
    }

    private static String nullOf(String column) {
        return "CAST(NULL AS " + typeOf(column).sql() + ")";
    }

    private static Type typeOf(String column) {
        return RandomTable.SCHEMA.column(column).orElseThrow().type();
    }

    public String pick(String... choices) {
        return pick(List.of(choices));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
