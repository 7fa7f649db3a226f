package dev.coppice.job.query;

import dev.coppice.model.DataFile;
import dev.coppice.model.Definition;
import dev.coppice.model.Layout;
import dev.coppice.model.Progress;
import dev.coppice.model.RowStream;
import dev.coppice.model.Schema;
import dev.coppice.model.Table;
import dev.coppice.model.TableFiles;
import dev.coppice.model.TableId;
import dev.coppice.sql.plan.Scan;
import dev.coppice.storage.Storage;
import dev.coppice.storage.Write;
import java.util.List;

/** Rows in the scratch folder, in order, which a plan can scan as often as it likes, free of charge, until this is closed. */
public final class ScratchTable implements AutoCloseable {
    private final Write write;
    private final Table table;

    private ScratchTable(Write write, Table table) {
        this.write = write;
        this.table = table;
    }

    /** Reads the rows to their end, and leaves them open. */
    public static ScratchTable write(Storage storage, Schema schema, RowStream rows, Progress progress) {
        Write write = storage.scratch().begin();
        try {
            List<DataFile> files = write.add(schema, Layout.PLAIN, rows, progress);
            Table empty = Table.of(new TableId("", "", "scratch"), new Definition.Scratch(), schema);
            return new ScratchTable(write, empty.withFiles(TableFiles.of(files)));
        } catch (RuntimeException e) {
            write.close();
            throw e;
        }
    }

    public Table table() {
        return table;
    }

    /** A fresh scan of all its columns. */
    public Scan scan() {
        return Scan.of(table, table.schema().columns());
    }

    @Override
    public void close() {
        write.close();
    }
}
