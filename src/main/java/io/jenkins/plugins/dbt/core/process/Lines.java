package io.jenkins.plugins.dbt.core.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.dbt.core.Texts;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The whole lines that a growing file has gained.
 *
 * @param end the offset to go on from
 * @param more whether reading stopped at the limit of one call
 */
record Lines(List<String> lines, long end, boolean more) {
    private static final int MAX_BYTES = 4 << 20;
    private static final int MAX_LINES = 200_000;
    private static final int BLOCK_BYTES = 64 << 10;

    /**
     * Reads about 4 MiB or 200,000 lines at most.
     *
     * @param finished whether the writer is gone, so that a last line without its end counts
     */
    static Lines read(Path file, long offset, boolean finished) throws IOException {
        List<String> lines = new ArrayList<>();
        long end = offset;
        long position = offset;
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(Math.min(offset, Files.size(file)));
            ByteArrayOutputStream line = new ByteArrayOutputStream();
            byte[] block = new byte[BLOCK_BYTES];
            for (int length = in.read(block); length > 0; length = in.read(block)) {
                int start = 0;
                for (int i = 0; i < length; i++) {
                    if (block[i] == '\n') {
                        line.write(block, start, i - start);
                        lines.add(take(line));
                        start = i + 1;
                        end = position + start;
                    }
                }
                if (end - offset > MAX_BYTES || lines.size() > MAX_LINES) {
                    return new Lines(lines, end, true);
                }
                line.write(block, start, line.size() > MAX_BYTES ? 0 : length - start);
                position += length;
            }
            if (finished && position > end) {
                lines.add(take(line));
                end = position;
            }
        } catch (NoSuchFileException e) {
            return new Lines(List.of(), offset, false);
        }
        return new Lines(lines, end, false);
    }

    /** Stands for a line that is left out whole, because a cut could fall inside a secret. */
    static String tooLong() {
        return Texts.text("process.lineTooLong", MAX_BYTES >> 20);
    }

    private static String take(ByteArrayOutputStream line) {
        String text = line.size() > MAX_BYTES ? tooLong() : line.toString(UTF_8);
        line.reset();
        return text;
    }
}
