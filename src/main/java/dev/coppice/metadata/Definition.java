package dev.coppice.metadata;

import dev.coppice.common.id.TableId;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Says where a table's rows come from, and so whether it has files and can be written. */
public sealed interface Definition {
    Definition STORED = new Stored();

    /** As INFORMATION_SCHEMA.TABLES spells it. */
    String tableType();

    /** Whether its rows are in {@link Table#files()}. */
    default boolean hasFiles() {
        return isWritable() || this instanceof Snapshot || this instanceof Past;
    }

    default boolean isWritable() {
        return this instanceof Stored || this instanceof Clone;
    }

    record Stored() implements Definition {
        @Override
        public String tableType() {
            return "BASE TABLE";
        }
    }

    record Clone(TableId base, Instant taken) implements Definition {
        @Override
        public String tableType() {
            return "CLONE";
        }
    }

    record Snapshot(TableId base, Instant taken) implements Definition {
        @Override
        public String tableType() {
            return "SNAPSHOT";
        }
    }

    /** The column names replace those of the query, unless there are none. */
    record View(String query, List<String> columnNames) implements Definition {

        public View(String query) {
            this(query, List.of());
        }

        @Override
        public String tableType() {
            return "VIEW";
        }
    }

    record External(FileSource source) implements Definition {
        @Override
        public String tableType() {
            return "EXTERNAL";
        }
    }

    /**
     * Never in the catalog: a table as it was at some moment.
     *
     * @param restrictedColumns folded names, which count beside those of today's policy
     * @param moment the one that was asked for, or else when the version was made
     * @param deleted whether its name, and so today's policy, may be another table's. Whoever hands such a one out has
     *     checked the right to all of it.
     */
    record Past(Set<String> restrictedColumns, Instant moment, boolean deleted) implements Definition {
        @Override
        public String tableType() {
            return "BASE TABLE";
        }
    }

    /** Never in the catalog: a result or intermediate rows, whose files are in the scratch folder. */
    record Scratch() implements Definition {
        @Override
        public String tableType() {
            return "BASE TABLE";
        }
    }

    /**
     * Never in the catalog: rows that are made when a query runs, such as INFORMATION_SCHEMA's.
     *
     * @param rows makes them of just these columns of the table
     */
    record Computed(Function<Schema, RowStream> rows) implements Definition {
        /** For rows that come with all their columns. */
        public static Computed of(Schema schema, Supplier<RowStream> whole) {
            return new Computed(part -> {
                List<Integer> places = schema.places(part);
                return whole.get()
                        .map(batch -> new Batch(
                                batch.size(),
                                places.stream().map(batch.columns()::get).toList()));
            });
        }

        @Override
        public String tableType() {
            return "VIEW";
        }
    }
}
