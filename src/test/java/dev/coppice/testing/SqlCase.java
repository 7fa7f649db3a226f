package dev.coppice.testing;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.history.Report;
import dev.coppice.metadata.User;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One case of a {@code .sqltest} file: SQL, and after a line of {@code ----} what it must give. */
public record SqlCase(int line, String sql, boolean hasExpectation, Map<String, String> facts, List<String> rows) {
    private static final Pattern FACT = Pattern.compile("(columns|bytes|partitions|affected|cached|error): (.*)");

    public static List<SqlCase> parse(List<String> lines) {
        List<SqlCase> cases = new ArrayList<>();
        int start = 0;
        for (int end = 0; end <= lines.size(); end++) {
            if (end == lines.size() || lines.get(end).isBlank()) {
                List<String> block = lines.subList(start, end);
                if (!block.stream().allMatch(text -> text.startsWith("--"))) {
                    cases.add(of(start + 1, block));
                }
                start = end + 1;
            }
        }
        return cases;
    }

    private static SqlCase of(int line, List<String> block) {
        int divider = block.indexOf("----");
        // Leading comments are left out, so that they do not move an error's position.
        String sql = block.stream()
                .limit(divider < 0 ? block.size() : divider)
                .dropWhile(text -> text.startsWith("--"))
                .collect(Collectors.joining("\n"));
        Map<String, String> facts = new HashMap<>();
        List<String> rows = new ArrayList<>();
        for (String text : divider < 0 ? List.<String>of() : block.subList(divider + 1, block.size())) {
            Matcher fact = FACT.matcher(text);
            if (rows.isEmpty() && fact.matches()) {
                facts.put(fact.group(1), fact.group(2));
            } else {
                rows.add(text);
            }
        }
        return new SqlCase(line, sql, divider >= 0, facts, rows);
    }

    /** What is wrong, if anything. */
    public Optional<String> check(TestWarehouse warehouse) {
        return check(warehouse, answer -> Optional.empty());
    }

    /** @param further what else may be wrong with an answer */
    public Optional<String> check(TestWarehouse warehouse, Function<Answer, Optional<String>> further) {
        Answer answer;
        try {
            answer = warehouse.run(
                    User.ADMIN,
                    TestWarehouse.request(sql).withCache(facts.containsKey("cached") || !facts.containsKey("bytes")));
        } catch (CoppiceException e) {
            boolean expected = facts.containsKey("error")
                    && e.getMessage().contains(facts.get("error"))
                    && e.reason() != Reason.INTERNAL_ERROR;
            return expected
                    ? Optional.empty()
                    : Optional.of("failed: " + e.getMessage() + "\n    expected " + facts + " " + rows);
        }
        for (Map.Entry<String, String> fact : facts.entrySet()) {
            String actual = factOf(answer, fact.getKey());
            if (!actual.equals(fact.getValue())) {
                return Optional.of(fact.getKey() + ": " + actual + "\n    expected " + fact.getValue());
            }
        }
        boolean ordered = sql.toUpperCase(Locale.ROOT).contains("ORDER BY") && hasOuterOrderBy();
        List<String> actual =
                ordered ? answer.lines() : answer.lines().stream().sorted().toList();
        List<String> expected = ordered ? rows : rows.stream().sorted().toList();
        return !hasExpectation || actual.equals(expected)
                ? further.apply(answer)
                : Optional.of("got\n      " + String.join("\n      ", actual) + "\n    expected\n      "
                        + String.join("\n      ", expected));
    }

    private boolean hasOuterOrderBy() {
        String text = sql.replaceAll("'[^'\n]*'|\"[^\"\n]*\"", "");
        for (String longer = ""; !longer.equals(text); text = text.replaceAll("\\([^()]*\\)", "")) {
            longer = text;
        }
        return text.toUpperCase(Locale.ROOT).contains("ORDER BY");
    }

    private static String factOf(Answer answer, String name) {
        Report report = answer.report();
        return switch (name) {
            case "columns" ->
                answer.schema().columns().stream()
                        .map(column -> column.name() + " " + column.type().sql().replaceAll("\\b_field_\\d+ ", ""))
                        .collect(Collectors.joining(", "));
            case "bytes" -> Long.toString(report.figures().bytesProcessed());
            case "partitions" -> Long.toString(report.figures().partitions());
            case "affected" ->
                report.rowCounts() == null
                        ? "none"
                        : Long.toString(report.rowCounts().affected());
            case "cached" -> Boolean.toString(report.cacheHit());
            default -> "none, but the rows " + answer.lines();
        };
    }
}
