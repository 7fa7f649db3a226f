package dev.coppice.common.id;

/** Names a write stream of a table, whose own name may have a partition decorator. */
public record StreamId(TableId table, String name) {
    private static final String DEFAULT = "_default";

    /** Every table has one. Its rows are committed at once, and have no offsets. */
    public static StreamId defaultOf(TableId table) {
        return new StreamId(table, DEFAULT);
    }

    public boolean isDefault() {
        return name.equals(DEFAULT);
    }

    @Override
    public String toString() {
        return "projects/" + table.project() + "/datasets/" + table.dataset() + "/tables/" + table.table() + "/streams/"
                + name;
    }
}
