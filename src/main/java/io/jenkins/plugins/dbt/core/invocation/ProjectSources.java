package io.jenkins.plugins.dbt.core.invocation;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files of a project and its packages in which Jinja or Python may stand. Used on the host. */
final class ProjectSources {
    private static final Pattern SOURCE = Pattern.compile("(?i).*\\.(sql|ya?ml|py|md|jinja2?|j2)");
    private static final Set<String> OUTPUT = Set.of("target", "logs");

    private ProjectSources() {}

    /** Leaves out dbt's output, and hidden folders and virtual environments at the top. */
    static List<Path> list(Path project) throws IOException {
        List<Path> sources = new ArrayList<>();
        for (Path top : Folders.list(project, "")) {
            String name = top.toFile().getName();
            if (!name.startsWith(".") && !OUTPUT.contains(name) && !Files.exists(top.resolve("pyvenv.cfg"))) {
                try (Stream<Path> files = Files.walk(top, FileVisitOption.FOLLOW_LINKS)) {
                    files.filter(file -> SOURCE.matcher(file.toString()).matches() && Files.isRegularFile(file))
                            .forEach(sources::add);
                } catch (UncheckedIOException e) {
                    throw e.getCause();
                }
            }
        }
        return sources;
    }

    /** Good for finding ASCII in a file, whatever else it holds. */
    static String text(Path file) throws IOException {
        return Files.readString(file, StandardCharsets.ISO_8859_1);
    }
}
