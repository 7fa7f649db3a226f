package dev.coppice.storage.file;

import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import java.io.File;
import java.net.URI;
import org.apache.hadoop.fs.Path;

/**
 * Makes Hadoop's paths from any names, by escaping them into a URI. Its own constructors take {@code ts=12:30} for a
 * scheme, and replace some of Unicode's spaces with others.
 */
final class HadoopPaths {
    private static final Escaper ESCAPER = new PercentEscaper("/-._=:", false);

    private HadoopPaths() {}

    static Path of(java.nio.file.Path local) {
        String path = local.toAbsolutePath().toString().replace(File.separatorChar, '/');
        return parse((path.startsWith("/") ? "file:" : "file:/") + ESCAPER.escape(path));
    }

    /** A Windows share's server is the URI's authority, so the URI's path alone would not do. */
    static File toFile(Path path) {
        return new File(path.toUri().getSchemeSpecificPart());
    }

    static Path resolve(Path folder, String relative) {
        String uri = folder.toUri().toString();
        return parse(uri + (uri.endsWith("/") ? "" : "/") + ESCAPER.escape(relative));
    }

    static Path parent(Path path) {
        String uri = path.toUri().toString();
        return parse(uri.substring(0, uri.lastIndexOf('/')));
    }

    private static Path parse(String uri) {
        return new Path(URI.create(uri));
    }
}
