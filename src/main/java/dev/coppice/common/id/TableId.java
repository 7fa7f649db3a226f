package dev.coppice.common.id;

import java.util.Optional;

/** Names a table or a view within its dataset. The name may end in a {@code $partition} decorator. */
public record TableId(String project, String dataset, String table) implements MemberId {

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
