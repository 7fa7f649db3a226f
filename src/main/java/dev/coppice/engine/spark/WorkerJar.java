package dev.coppice.engine.spark;

import com.google.common.base.Suppliers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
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
    /** Ours, and the libraries that Spark lacks. Its own Guava, ANTLR, SLF4J, Avro and codecs serve. */
    private static final List<String> AS_THEY_ARE =
            List.of("dev/coppice/", "com/google/re2j/", "com/github/benmanes/", "tools/jackson/", "de/siegmar/");

    /** Spark has an older Parquet and ORC, and loads its own classes first, so ours travel under other names. */
    private static final List<String> RENAMED = List.of("org/apache/parquet/", "shaded/parquet/", "org/apache/orc/");

    private static final Remapper RENAMER = new Remapper(Opcodes.ASM9) {
        @Override
        public String map(String name) {
            return RENAMED.stream().anyMatch(name::startsWith) ? "coppice/" + name : name;
        }

        /** ORC loads its shims by name. */
        @Override
        public Object mapValue(Object value) {
            return value instanceof String name && name.startsWith("org.apache.orc.impl.")
                    ? "coppice." + name
                    : super.mapValue(value);
        }
    };

    private static final List<String> DUCKDB_LIBRARIES =
            List.of("libduckdb_java.so_linux_amd64", "libduckdb_java.so_linux_arm64", "libduckdb_java.so_macos_arm64");

    private static final Supplier<byte[]> COPPICE = Suppliers.memoize(
            () -> build(Stream.concat(AS_THEY_ARE.stream(), RENAMED.stream()).toList(), List.of()));

    private WorkerJar() {}

    static byte[] coppice() {
        return COPPICE.get();
    }

    /** Only loads of Parquet need it. */
    static byte[] duckDb() {
        // A build for one platform has only that one's library.
        List<String> libraries = DUCKDB_LIBRARIES.stream()
                .filter(name -> WorkerJar.class.getClassLoader().getResource(name) != null)
                .toList();
        return build(List.of("org/duckdb/DuckDBDriver.class"), libraries);
    }

    private static byte[] build(List<String> entries, List<String> otherFiles) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        PathMatchingResourcePatternResolver classPath =
                new PathMatchingResourcePatternResolver(WorkerJar.class.getClassLoader());
        Set<String> names = new HashSet<>();
        try (ZipOutputStream jar = new ZipOutputStream(bytes)) {
            jar.setLevel(Deflater.BEST_SPEED);
            for (String entry : entries) {
                for (Resource file : classesBeside(entry, classPath)) {
                    ClassReader reader = new ClassReader(file.getContentAsByteArray());
                    String name = RENAMER.map(reader.getClassName());
                    if (names.add(name)) {
                        jar.putNextEntry(new ZipEntry(name + ".class"));
                        jar.write(renamed(reader));
                    }
                }
            }
            for (String name : otherFiles) {
                jar.putNextEntry(new ZipEntry(name));
                try (InputStream in = classPath.getResource("classpath:" + name).getInputStream()) {
                    in.transferTo(jar);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** All the classes of each jar or folder that has this entry. */
    private static List<Resource> classesBeside(String entry, PathMatchingResourcePatternResolver classPath)
            throws IOException {
        List<Resource> classes = new ArrayList<>();
        for (Resource found : classPath.getResources("classpath*:" + entry)) {
            String root =
                    found.getURL().toString().replaceFirst("(META-INF/versions/\\d+/)?" + entry + "(#runtime)?$", "");
            for (Resource file : classPath.getResources(root + "**/*.class")) {
                // The workers' JVM may be older than ours, so classes for particular versions stay behind.
                if (!file.getURL().toString().matches(".*(META-INF/versions/.*|module-info.class)")) {
                    classes.add(file);
                }
            }
        }
        return classes;
    }

    private static byte[] renamed(ClassReader reader) {
        ClassWriter writer = new ClassWriter(0);
        reader.accept(new ClassRemapper(writer, RENAMER), 0);
        return writer.toByteArray();
    }
}
