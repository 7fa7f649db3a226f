package dev.coppice.common.id;

import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** Names a table or a view within its dataset. The name may end in a {@code $partition} decorator. */
public record TableId(String project, String dataset, String table) implements MemberId {
    private static final Pattern RESULT = Pattern.compile("anon[0-9a-f_]{36}");

    /** A fresh name for a query's result. */
    public static TableId ofResult(DatasetId anonymous) {
        return anonymous.table("anon" + UUID.randomUUID().toString().replace('-', '_'));
    }

    /** Whether it names a query's result. The job records of earlier releases have one dataset for all users. */
    public boolean isResult() {
        return (isAnonymous() || dataset.equals("_anonymous_results")) && isResultName(table);
    }

    public static boolean isResultName(String table) {
        return RESULT.matcher(table).matches();
    }

    /** Without any {@code $partition} at its end. */
    public TableId undecorated() {
        return new TableId(project, dataset, table.split("\\$", 2)[0]);
    }

    /** What follows the {@code $}, if there is one. */
    public Optional<String> decorator() {
        int dollar = table.indexOf('$');
        return dollar < 0 ? Optional.empty() : Optional.of(table.substring(dollar + 1));
    }

    @Override
    public String describe() {
        return "Table " + project + ":" + dataset + "." + table;
    }

    @Override
    public String toString() {
        return project + "." + dataset + "." + table;
    }
}
