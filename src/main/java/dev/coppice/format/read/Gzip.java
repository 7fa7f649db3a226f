package dev.coppice.format.read;

import dev.coppice.common.CoppiceException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * Unzips users' files, and refuses those that are cut short or have a stray tail. The JDK's reader takes a cut in a
 * later member's header, or any other tail, for the end of the data.
 */
public final class Gzip {
    private Gzip() {}

    /**
     * The content of all the members. It is known to be whole only once it has been read to its end.
     *
     * @param failure makes the error from words that follow the name of what is read
     */
    public static InputStream unzip(InputStream zipped, Function<String, CoppiceException> failure) {
        try {
            InputStream content = GzipCompressorInputStream.builder()
                    .setInputStream(new BufferedInputStream(zipped, 1 << 16))
                    .setDecompressConcatenated(true)
                    .get();
            return new ProxyInputStream(content) {
                @Override
                protected void handleIOException(IOException e) {
                    throw failure.apply(describe(e));
                }
            };
        } catch (IOException e) {
            throw failure.apply(describe(e));
        }
    }

    private static String describe(IOException fault) {
        return "is a damaged or unfinished gzip file." + (fault.getMessage() == null ? "" : " " + fault.getMessage());
    }
}
