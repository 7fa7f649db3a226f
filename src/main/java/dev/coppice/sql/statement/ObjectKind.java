package dev.coppice.sql.statement;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.ResourceId;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.Table;

/** Tells apart the kinds of thing that DDL names, so that none is dropped or replaced as another. */
public enum ObjectKind {
    SCHEMA,
    TABLE,
    EXTERNAL_TABLE,
    SNAPSHOT_TABLE,
    VIEW,
    FUNCTION,
    TABLE_FUNCTION,
    PROCEDURE;

    public static ObjectKind of(Table table) {
        if (table.definition() instanceof Definition.View) {
            return VIEW;
        }
        if (table.definition() instanceof Definition.External) {
            return EXTERNAL_TABLE;
        }
        return table.definition() instanceof Definition.Snapshot ? SNAPSHOT_TABLE : TABLE;
    }

    public static ObjectKind of(Routine routine) {
        return switch (routine.kind()) {
            case SCALAR_FUNCTION -> FUNCTION;
            case TABLE_VALUED_FUNCTION -> TABLE_FUNCTION;
            case PROCEDURE -> PROCEDURE;
        };
    }

    /** Its keywords. */
    public String sql() {
        return name().replace('_', ' ');
    }

    /** Refuses a statement that calls something by the wrong kind. An external table is a TABLE too. */
    public void checkIs(ObjectKind actual, ResourceId id) {
        if (this != actual && !(this == TABLE && actual == EXTERNAL_TABLE)) {
            throw CoppiceException.invalid(
                    id + " is not allowed for this operation because it has type " + actual.sql() + ", not " + sql());
        }
    }
}
