package dev.coppice.execution.load;

import dev.coppice.bucket.BucketService;
import dev.coppice.bucket.ScratchFile;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.DataDirectory;
import dev.coppice.format.FileWriters;
import dev.coppice.history.Transferred;
import dev.coppice.metadata.Schema;
import dev.coppice.session.Session;
import dev.coppice.vector.RowStream;
import java.util.function.Supplier;

/** Writes rows to a bucket. The file appears whole or not at all. */
public record Exports(DataDirectory directory, BucketService buckets, FileWriters writers) {

    void check(Export export, Schema schema, Session session) {
        export.options().checkExportable(schema);
        buckets.writable(session.user(), export.path());
    }

    public Transferred write(Export export, Schema schema, Supplier<RowStream> rows, Session session) {
        check(export, schema, session);
        if (!export.overwrite() && buckets.isTaken(session.user(), export.path())) {
            throw CoppiceException.invalidQuery(
                    "The destination " + export.path() + " is not empty. Set overwrite to true to replace it.");
        }
        session.progress().report("Exporting", () -> Double.NaN);
        try (ScratchFile file = new ScratchFile(directory)) {
            long count = writers.write(schema, rows.get(), export.options(), file.path(), session.progress());
            long size = file.size();
            session.progress().check();
            session.accessControl().reauthorize();
            buckets.put(session.user(), export.file(), file.path());
            return new Transferred(1, size, count, 0, 0);
        }
    }
}
