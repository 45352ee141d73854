package io.jenkins.plugins.dbt.agent;

import com.sun.net.httpserver.BasicAuthenticator;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.jenkins.plugins.dbt.testing.GitRepo;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** Serves a repository as it is now on loopback, by Git's dumb HTTP protocol, to one user. */
final class GitServer implements AutoCloseable {
    private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);

    GitServer(GitRepo repo, String user, String password) throws IOException {
        repo.git("update-server-info");
        server.createContext("/", exchange -> serve(exchange, repo.folder()))
                .setAuthenticator(new BasicAuthenticator("git") {
                    @Override
                    public boolean checkCredentials(String givenUser, String givenPassword) {
                        return user.equals(givenUser) && password.equals(givenPassword);
                    }
                });
        server.start();
    }

    private static void serve(HttpExchange exchange, Path folder) throws IOException {
        try (exchange) {
            Path file = folder.resolve(exchange.getRequestURI().getPath().replace("/shop.git", ".git"));
            if (Files.isRegularFile(file)) {
                exchange.sendResponseHeaders(200, Files.size(file));
                Files.copy(file, exchange.getResponseBody());
            } else {
                exchange.sendResponseHeaders(404, -1);
            }
        }
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/shop.git";
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
