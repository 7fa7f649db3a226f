package dev.coppice.execution.query;

import dev.coppice.common.Progress;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableFiles;
import dev.coppice.sql.plan.Scan;
import dev.coppice.storage.PendingWrite;
import dev.coppice.storage.StagingDirectory;
import dev.coppice.storage.Storage;
import dev.coppice.vector.RowStream;
import java.util.List;
import java.util.function.Function;

/** Holds rows in order in the scratch folder, where plans can scan them free of charge until it is closed. */
public final class ScratchTable implements AutoCloseable {
    private final Runnable release;
    private final Table table;

    private ScratchTable(Runnable release, Table table) {
        this.release = release;
        this.table = table;
    }

    /** Reads the rows to their end, and leaves them open. */
    public static ScratchTable write(Storage storage, Schema schema, RowStream rows, Progress progress) {
        return of(storage, schema, write -> write.add(schema, Layout.PLAIN, rows, progress));
    }

    /** Of plain files that workers write. */
    public static ScratchTable gather(Storage storage, Schema schema, StagingDirectory.Work work) {
        return of(storage, schema, write -> write.gather(work));
    }

    /** Of plain files that have another owner, and so outlast it. */
    public static ScratchTable borrowing(Schema schema, List<DataFile> files) {
        return new ScratchTable(() -> {}, over(schema, files));
    }

    /** Any plain files as a table that is in no catalog. */
    public static Table over(Schema schema, List<DataFile> files) {
        return Table.of(new TableId("", "", "scratch"), new Definition.Scratch(), schema)
                .withFiles(TableFiles.of(files));
    }

    private static ScratchTable of(Storage storage, Schema schema, Function<PendingWrite, List<DataFile>> filling) {
        PendingWrite write = storage.scratch().begin();
        try {
            return new ScratchTable(write::close, over(schema, filling.apply(write)));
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
        release.run();
    }
}
