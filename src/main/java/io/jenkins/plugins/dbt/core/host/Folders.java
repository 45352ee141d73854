package io.jenkins.plugins.dbt.core.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** File operations that the tasks on a host share. */
public final class Folders {
    private Folders() {}

    /** The entries whose names have the prefix; none if the folder is missing. */
    public static List<Path> list(Path folder, String prefix) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(entry -> entry.toFile().getName().startsWith(prefix))
                    .toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    /** Deletes a tree if it is there. Links are removed and not followed: a local package is a link to its source. */
    public static void delete(Path root) throws IOException {
        if (Files.isDirectory(root, LinkOption.NOFOLLOW_LINKS)) {
            for (Path entry : list(root, "")) {
                delete(entry);
            }
        }
        Files.deleteIfExists(root);
    }

    /** The way from one existing path to another, which also holds in a container that mounts them elsewhere. */
    public static String relative(Path from, Path to) throws IOException {
        return from.toRealPath().relativize(to.toRealPath()).toString();
    }

    /** The text of a file, or null if there is none. */
    @CheckForNull
    public static String text(Path file) throws IOException {
        return Files.isRegularFile(file) ? new String(Files.readAllBytes(file), UTF_8) : null;
    }
}
