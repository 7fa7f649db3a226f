package dev.coppice.engine.spark;

import com.google.common.base.Suppliers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.Opcodes;
import org.apache.xbean.asm9.commons.ClassRemapper;
import org.apache.xbean.asm9.commons.Remapper;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/** The code that workers need, gathered from the class path, so that they run exactly what the server runs. */
final class WorkerJar {
    /** Ours, and the libraries that Spark lacks. Its own Guava, ANTLR, SLF4J and Snappy serve. */
    private static final List<String> AS_THEY_ARE =
            List.of("dev/coppice/", "com/google/re2j/", "com/github/benmanes/", "tools/jackson/", "de/siegmar/");

    /** Spark has an older Parquet, and loads its own classes first, so ours travels under other names. */
    private static final List<String> RENAMED = List.of("org/apache/parquet/", "shaded/parquet/");

    private static final Remapper RENAMER = new Remapper(Opcodes.ASM9) {
        @Override
        public String map(String name) {
            return RENAMED.stream().anyMatch(name::startsWith) ? "coppice/" + name : name;
        }
    };

    private static final Supplier<byte[]> BYTES = Suppliers.memoize(WorkerJar::build);

    private WorkerJar() {}

    static byte[] bytes() {
        return BYTES.get();
    }

    private static byte[] build() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        PathMatchingResourcePatternResolver classPath =
                new PathMatchingResourcePatternResolver(WorkerJar.class.getClassLoader());
        Set<String> names = new HashSet<>();
        try (ZipOutputStream jar = new ZipOutputStream(bytes)) {
            jar.setLevel(Deflater.BEST_SPEED);
            for (String root :
                    Stream.concat(AS_THEY_ARE.stream(), RENAMED.stream()).toList()) {
                for (Resource file : classPath.getResources("classpath*:" + root + "**/*.class")) {
                    ClassReader reader = new ClassReader(file.getContentAsByteArray());
                    String name = RENAMER.map(reader.getClassName());
                    if (names.add(name)) {
                        jar.putNextEntry(new ZipEntry(name + ".class"));
                        jar.write(withParquetRenamed(reader));
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static byte[] withParquetRenamed(ClassReader reader) {
        ClassWriter writer = new ClassWriter(0);
        reader.accept(new ClassRemapper(writer, RENAMER), 0);
        return writer.toByteArray();
    }
}
