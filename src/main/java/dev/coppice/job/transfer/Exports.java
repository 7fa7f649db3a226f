package dev.coppice.job.transfer;

import dev.coppice.job.record.Transferred;
import dev.coppice.job.session.Session;
import dev.coppice.model.CoppiceException;
import dev.coppice.model.DataDirectory;
import dev.coppice.model.RowStream;
import dev.coppice.model.Schema;
import dev.coppice.transfer.ScratchFile;
import dev.coppice.transfer.write.FileWriters;
import java.util.function.Supplier;

/** Writes rows to a bucket. The file appears whole or not at all. */
record Exports(DataDirectory directory, BucketFiles buckets, FileWriters writers) {

    void check(Export export, Schema schema, Session session) {
        export.options().check(schema);
        buckets.writable(session.user(), export.path());
    }

    Transferred write(Export export, Schema schema, Supplier<RowStream> rows, Session session) {
        check(export, schema, session);
        if (!export.overwrite() && buckets.isTaken(session.user(), export.path())) {
            throw CoppiceException.invalidQuery(
                    "The destination " + export.path() + " is not empty. Set overwrite to true to replace it.");
        }
        session.progress().report("Exporting", () -> Double.NaN);
        try (ScratchFile file = new ScratchFile(directory)) {
            long count = writers.write(schema, rows.get(), export.options(), file.path(), session.progress());
            long size = file.size();
            session.reauthorize();
            buckets.put(session.user(), export.file(), file.path());
            return new Transferred(1, size, count, 0, 0);
        }
    }
}
