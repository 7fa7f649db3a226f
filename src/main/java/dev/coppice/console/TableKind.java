package dev.coppice.console;

import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Table;

/** Gives each kind of table that the console tells apart its label and its icon. */
public enum TableKind {
    PLAIN("Table", "table"),
    PARTITIONED("Partitioned table", "partitioned"),
    CLUSTERED("Clustered table", "clustered"),
    PARTITIONED_AND_CLUSTERED("Partitioned and clustered table", "clustered"),
    VIEW("View", "view"),
    EXTERNAL("External table", "external"),
    SNAPSHOT("Table snapshot", "clock");

    private final String label;
    private final String icon;

    TableKind(String label, String icon) {
        this.label = label;
        this.icon = icon;
    }

    public static TableKind of(Table table) {
        Definition definition = table.definition();
        if (definition instanceof Definition.External) {
            return EXTERNAL;
        }
        if (!definition.isWritable()) {
            return definition.hasFiles() ? SNAPSHOT : VIEW;
        }
        boolean partitioned = table.layout().partitioning() != null;
        if (table.layout().isClustered()) {
            return partitioned ? PARTITIONED_AND_CLUSTERED : CLUSTERED;
        }
        return partitioned ? PARTITIONED : PLAIN;
    }

    public String label() {
        return label;
    }

    public String icon() {
        return icon;
    }
}
