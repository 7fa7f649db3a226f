package dev.coppice.bucket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.coppice.common.DataDirectory;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(OS.WINDOWS)
class BucketsTest {
    private DataDirectory directory;
    private Buckets buckets;

    @BeforeEach
    void open(@TempDir Path root) {
        directory = DataDirectory.create(root);
        buckets = new Buckets(directory);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ts=12:30/a b%20.csv", "c:/d:e", "a#b?c/[%41]{x,y}+", "%/%zz", "é日本😀/e\u0301\u2000x"})
    void anObjectIsTheFileOfExactlyItsName(String name) throws IOException {
        assumeTrue(Charset.forName(System.getProperty("sun.jnu.encoding"))
                .newEncoder()
                .canEncode(name));
        BucketPath path = new BucketPath("b", name);
        Path file = directory.buckets().resolve("b/" + name);

        put(name);

        assertThat(file.getParent().toFile().list())
                .containsExactly(file.getFileName().toString());
        assertThat(buckets.list(path.folders().get(1)))
                .extracting(Buckets.Entry::path)
                .containsExactly(path);
        SourceFile found = new SourceFile(path.toString(), file, 4);
        assertThat(buckets.match(path)).containsExactly(found);
        assertThat(buckets.match(new BucketPath("b", "*"))).containsExactly(found);
        try (InputStream in = found.location().open()) {
            assertThat(in).hasContent("text");
        }
        buckets.delete(path.folders().get(1));
        assertThat(directory.buckets().resolve("b")).isEmptyDirectory();
    }

    @Test
    void linksInsideTheBucketsAreFollowedButNeverInCircles(@TempDir Path outside) throws IOException {
        put("data/a.csv");
        Path bucket = directory.buckets().resolve("b");
        Files.createSymbolicLink(bucket.resolve("alias"), Path.of("data"));
        Files.createSymbolicLink(bucket.resolve("b.csv"), Path.of("data/a.csv"));
        Files.createSymbolicLink(bucket.resolve("data/up"), Path.of(".."));
        Files.createSymbolicLink(bucket.resolve("broken"), Path.of("nothing"));
        Files.createSymbolicLink(bucket.resolve("out"), outside);

        assertThat(namesOf("*")).containsExactly("gs://b/b.csv", "gs://b/data/a.csv");
        assertThat(namesOf("alias/*")).containsExactly("gs://b/alias/a.csv");
        assertThat(buckets.list(new BucketPath("b", "")))
                .extracting(entry -> entry.path().object())
                .containsExactly("alias/", "data/", "b.csv");
    }

    @Test
    void deletingSparesWhatLinksPointTo(@TempDir Path outside) throws IOException {
        put("data/a.csv");
        Path kept = Files.writeString(outside.resolve("kept"), "text");
        Files.createSymbolicLink(directory.buckets().resolve("b/alias"), Path.of("data"));
        Files.createSymbolicLink(directory.buckets().resolve("b/out"), outside);

        buckets.delete(new BucketPath("b", "alias/"));
        assertThat(namesOf("*")).containsExactly("gs://b/data/a.csv");
        buckets.delete(new BucketPath("b", ""));

        assertThat(directory.buckets()).isEmptyDirectory();
        assertThat(kept).exists();
    }

    @Test
    void aFileReplacesAFileButNotAFolder() throws IOException {
        put("data/a.csv");
        put("data/a.csv");

        assertThatThrownBy(() -> put("data")).hasMessageContaining("in the way");
        assertThatThrownBy(() -> put("data/a.csv/b.csv")).hasMessageContaining("in the way");
        assertThat(namesOf("*")).containsExactly("gs://b/data/a.csv");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aWildcardFailsRatherThanPassOverAFolderThatItCannotOpen() throws IOException {
        put("city=Bern/a.csv");
        Path latin1 = Path.of(URI.create(directory.buckets().toUri() + "b/city=Z%FCrich"));
        Files.writeString(Files.createDirectory(latin1).resolve("a.csv"), "text");

        assertThatThrownBy(() -> namesOf("*.csv")).hasMessageContaining("Cannot list gs://b/city=Z");
        assertThat(namesOf("city=B*.csv")).containsExactly("gs://b/city=Bern/a.csv");
        assertThat(namesOf("absent/*")).isEmpty();
    }

    private void put(String name) throws IOException {
        buckets.put(
                new BucketPath("b", name), Files.writeString(directory.scratch().resolve("upload"), "text"));
    }

    private List<String> namesOf(String pattern) {
        return buckets.match(new BucketPath("b", pattern)).stream()
                .map(SourceFile::name)
                .toList();
    }
}
