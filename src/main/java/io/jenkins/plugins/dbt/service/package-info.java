/**
 * Joins the engine to Jenkins: the ledger's life cycle, the queue, the listeners that report on jobs and builds, and
 * the reconciler that makes up for reports that never came. Here {@code Run} is the ledger's, and a build is Jenkins'.
 */
package io.jenkins.plugins.dbt.service;
