package dev.coppice.format.orc;

import dev.coppice.format.typed.BadFile;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.PositionProvider;
import org.apache.orc.impl.StreamName;
import org.apache.orc.impl.reader.StripePlanner;
import org.apache.orc.storage.common.io.DiskRangeList;
import org.jspecify.annotations.Nullable;

/** Hands the library's column readers the streams of one stripe. */
final class Stripe extends StripePlanner {
    private final OrcParts parts;
    private final OrcProto.StripeFooter footer;
    private final Map<StreamName, Extent> streams = new HashMap<>();

    private record Extent(long offset, long length) {}

    /** @param included by their ids, the columns that are read */
    Stripe(OrcParts parts, OrcProto.StripeInformation place, TypeDescription schema, boolean[] included)
            throws IOException {
        super(schema, null, null, null, false, 0);
        this.parts = parts;
        this.footer = parts.footer(place);
        long offset = place.getOffset();
        for (OrcProto.Stream stream : footer.getStreamsList()) {
            parts.checkWithin(offset, stream.getLength());
            if (included[stream.getColumn()] && StreamName.getArea(stream.getKind()) == StreamName.Area.DATA) {
                streams.put(
                        new StreamName(stream.getColumn(), stream.getKind()), new Extent(offset, stream.getLength()));
            }
            offset += stream.getLength();
        }
    }

    /** What the streams take once they are all open. */
    long streamBytes() {
        return streams.values().stream()
                .filter(extent -> extent.length > 0)
                .mapToLong(extent -> extent.length + parts.bufferBytes())
                .sum();
    }

    @Override
    public OrcProto.ColumnEncoding getEncoding(int column) {
        return footer.getColumns(column);
    }

    /** Where a file names none, the library would take this machine's. */
    @Override
    public String getWriterTimezone() {
        return footer.getWriterTimezone().isEmpty() ? "UTC" : footer.getWriterTimezone();
    }

    @Override
    public @Nullable InStream getStream(StreamName name) throws IOException {
        Extent extent = streams.get(name);
        return extent == null ? null : new Strict(name, parts.stream(extent.offset, extent.length));
    }

    /** Fails when it is read past its end. The library would take that for data, or try again for billions of times. */
    private static final class Strict extends InStream {
        private final InStream content;

        Strict(StreamName name, InStream content) {
            super(name, 0, 0);
            this.content = content;
        }

        @Override
        public int read() throws IOException {
            return checked(content.read());
        }

        @Override
        public int read(byte[] target, int from, int count) throws IOException {
            return count == 0 ? 0 : checked(content.read(target, from, count));
        }

        private static int checked(int result) {
            if (result < 0) {
                throw BadFile.damaged("a column has fewer values than its stripe declares");
            }
            return result;
        }

        @Override
        public int available() throws IOException {
            return content.available();
        }

        @Override
        public void seek(PositionProvider index) throws IOException {
            content.seek(index);
        }

        @Override
        public void changeIv(Consumer<byte[]> modifier) {}

        @Override
        protected void setCurrent(DiskRangeList range, boolean isJump) {}

        @Override
        public void close() {
            content.close();
        }
    }
}
