package dev.coppice.format.read;

import com.google.common.io.CountingInputStream;
import dev.coppice.bucket.SourceFile;
import dev.coppice.common.CoppiceException;
import java.io.BufferedInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/** A file's text: unzipped, without a byte order mark, and in the stated encoding or not at all. */
final class TextFile {
    private static final int BUFFER_BYTES = 1 << 16;

    private static final byte[] AVRO_SIGNATURE = {'O', 'b', 'j', 1};

    private final SourceFile file;
    private final ReadAttempt reading;
    private final CountingInputStream bytes;
    private final Reader text;
    private long bytesReported;
    private boolean started;

    TextFile(SourceFile file, ReadAttempt reading) {
        this.file = file;
        this.reading = reading;
        try {
            this.bytes = new CountingInputStream(file.location().open());
            this.text = new InputStreamReader(
                    unzipped(bytes), reading.options().encoding().newDecoder());
        } catch (IOException e) {
            throw explain(e);
        }
    }

    private InputStream unzipped(InputStream raw) throws IOException {
        try {
            InputStream buffered = new BufferedInputStream(raw, BUFFER_BYTES);
            buffered.mark(2);
            boolean zipped = (buffered.read() | buffered.read() << 8) == GZIPInputStream.GZIP_MAGIC;
            buffered.reset();
            InputStream content = zipped
                    ? new BufferedInputStream(
                            Gzip.unzip(buffered, problem -> ReadAttempt.failure(file.name() + " " + problem)))
                    : buffered;
            content.mark(Spreadsheets.SIGNATURE_BYTES);
            Spreadsheets.refuse(file, content);
            content.reset();
            if (Arrays.equals(content.readNBytes(AVRO_SIGNATURE.length), AVRO_SIGNATURE)) {
                throw ReadAttempt.failure(file.name() + " is an Avro file. Set the format to AVRO.");
            }
            content.reset();
            return content;
        } catch (IOException | CoppiceException e) {
            raw.close();
            throw e;
        }
    }

    /** As {@link Reader#read(char[], int, int)} does. */
    int read(char[] buffer, int offset, int length) {
        try {
            int count = text.read(buffer, offset, length);
            if (!started && count > 0) {
                started = true;
                count = withoutMark(buffer, offset, count);
            }
            reading.advance(bytes.getCount() - bytesReported);
            bytesReported = bytes.getCount();
            return count == 0 && length > 0 ? read(buffer, offset, length) : count;
        } catch (IOException e) {
            throw explain(e);
        }
    }

    private int withoutMark(char[] buffer, int offset, int count) {
        // UTF-16 has a zero in every other byte of Latin text.
        if (count > 3 && IntStream.of(offset, offset + 1).anyMatch(at -> buffer[at] == 0 && buffer[at + 2] == 0)) {
            throw misencoded(1);
        }
        if (buffer[offset] != '\uFEFF') {
            return count;
        }
        System.arraycopy(buffer, offset + 1, buffer, offset, count - 1);
        return count - 1;
    }

    private RuntimeException explain(IOException failure) {
        if (failure instanceof CharacterCodingException) {
            return misencoded(firstMisencodedLine());
        }
        return failure instanceof FileNotFoundException && file.location().isMissing()
                ? ReadAttempt.failure(file.name() + " was deleted meanwhile.")
                : new UncheckedIOException(failure);
    }

    private CoppiceException misencoded(long line) {
        return ReadAttempt.failure(file.name() + ", line " + line + ": The text is not "
                + reading.options().encoding()
                + ". Set encoding to the file's own, such as 'WINDOWS-1252' or 'UTF-16', or save it as UTF-8.");
    }

    /** The strict decoder reads ahead, so it cannot say where it failed. A lenient one leaves a mark there. */
    private long firstMisencodedLine() {
        Charset encoding = reading.options().encoding();
        try (LineNumberReader lines = new LineNumberReader(
                new InputStreamReader(unzipped(file.location().open()), encoding))) {
            int next = lines.read();
            while (next >= 0 && next != '\uFFFD') {
                next = lines.read();
            }
            return lines.getLineNumber() + 1L;
        } catch (IOException e) {
            throw explain(e);
        }
    }

    void close() {
        try {
            text.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
