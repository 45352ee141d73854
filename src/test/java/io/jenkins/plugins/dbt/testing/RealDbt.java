package io.jenkins.plugins.dbt.testing;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The dbt that {@code scripts/tools} installs, and tiny projects for it. */
public final class RealDbt {
    private static final String PROJECT = """
            name: shop
            profile: shop
            """;
    private static final String DUCKDB = """
            shop:
              target: dev
              outputs:
                dev: {type: duckdb, path: shop.duckdb, threads: 1}
                memory: {type: duckdb, path: ':memory:', threads: 1}
            """;

    private RealDbt() {}

    /** The folder that holds {@code dbt} and its {@code python}. */
    public static Path bin() {
        return Tools.folder("dbt");
    }

    public static String executable() {
        return bin().resolve("dbt").toString();
    }

    /** Variables that put dbt on the PATH and turn its telemetry off. */
    public static Map<String, String> env() {
        return Map.of(
                "PATH", bin() + File.pathSeparator + System.getenv("PATH"),
                "DBT_SEND_ANONYMOUS_USAGE_STATS", "false",
                "DO_NOT_TRACK", "1");
    }

    /**
     * Writes the project {@code shop}, with the DuckDB targets {@code dev} and {@code memory}.
     *
     * @param files further files by relative path, which may replace dbt_project.yml and profiles.yml
     */
    public static Path project(Path folder, Map<String, String> files) throws IOException {
        write(folder, Map.of("dbt_project.yml", PROJECT, "profiles.yml", DUCKDB));
        write(folder, files);
        return folder;
    }

    public static void write(Path folder, Map<String, String> files) throws IOException {
        for (Map.Entry<String, String> file : files.entrySet()) {
            Path path = folder.resolve(file.getKey());
            Files.createDirectories(path.resolve("..").normalize());
            Files.writeString(path, file.getValue());
        }
    }

    /** The rows of a query on a DuckDB file, each with its columns joined by {@code |}. */
    public static List<String> query(Path database, String sql) {
        String program = """
                import duckdb, sys
                for row in duckdb.connect(sys.argv[1], read_only=True).execute(sys.argv[2]).fetchall():
                    print(*row, sep="|")
                """;
        return Tools.output(List.of(bin().resolve("python").toString(), "-c", program, database.toString(), sql))
                .lines()
                .toList();
    }
}
