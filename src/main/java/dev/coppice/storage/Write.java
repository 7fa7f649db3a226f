package dev.coppice.storage;

import dev.coppice.model.DataFile;
import dev.coppice.model.Layout;
import dev.coppice.model.Progress;
import dev.coppice.model.RowStream;
import dev.coppice.model.Schema;
import java.util.List;

/** New files on their way into the catalog. */
public final class Write implements AutoCloseable {
    public List<DataFile> add(Schema schema, Layout layout, RowStream rows, Progress progress) {
        throw new UnsupportedOperationException();
    }

    public void keep() {}

    public void leavePending() {}

    @Override
    public void close() {}
}
