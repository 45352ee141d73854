/** What the plugin knows and decides, free of Jenkins. This package holds only what all its subpackages share. */
package io.jenkins.plugins.dbt.core;
