package dev.coppice.execution.result;

import dev.coppice.common.CoppiceException;
import dev.coppice.metadata.Schema;
import dev.coppice.vector.RowStream;

/** Reads one version of a table's rows, or a job's, in any number of pages until it is closed. */
public final class TableRows implements AutoCloseable {
    private final Schema schema;
    private final long count;
    private final Reader reader;
    private final Runnable release;

    interface Reader {
        RowStream read(long offset, long limit);
    }

    TableRows(Schema schema, long count, Reader reader, Runnable release) {
        this.schema = schema;
        this.count = count;
        this.reader = reader;
        this.release = release;
    }

    public Schema schema() {
        return schema;
    }

    public long count() {
        return count;
    }

    public RowStream read(long offset, long limit) {
        if (offset < 0 || limit < 0) {
            throw CoppiceException.invalid("A page of rows cannot have a negative start or size");
        }
        return reader.read(offset, limit);
    }

    public RowStream readAll() {
        return read(0, count);
    }

    @Override
    public void close() {
        release.run();
    }
}
