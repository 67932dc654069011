//! Which code a name leads to: the definitions of some files, and what each of them refers to.
//!
//! It follows Python's scopes, so a local variable is not taken for a function of the same name.
//! A method is found by its name alone, since the class of an object cannot be known from source.

use std::collections::{HashMap, HashSet};

use tree_sitter::Node;

use super::cycles::components;
use super::tree::{Source, children, descendants};

const MAX_NESTING: usize = 100;
/// Thousands of definitions of one name, each used by the others, would have millions.
const MAX_LINKS: usize = 1_000_000;
/// The longest dotted name that is looked up.
const MAX_PATH: usize = 300;

/// A function, a class, an assigned value or the top level of a file.
#[derive(Default)]
pub struct Unit<'a> {
    pub file: usize,
    pub name: &'a str,
    pub node: Option<Node<'a>>,
    /// Its live nodes, without those of the units inside it.
    pub nodes: Vec<Node<'a>>,
    /// The units that it refers to, each with the place where it does.
    pub edges: Vec<(usize, Node<'a>)>,
    /// The names that it takes from outside the student's code, with imports spelt out.
    pub outside: Vec<(String, Node<'a>)>,
    pub is_function: bool,
    parent: Option<usize>,
    scope: HashMap<&'a str, Vec<Binding>>,
    /// The names that it declares `global` or `nonlocal`.
    not_own: HashSet<&'a str>,
}

#[derive(Clone)]
enum Binding {
    Unit(usize),
    Import(String),
    /// A parameter or another variable whose value is not followed.
    Opaque,
}

pub struct Graph<'a> {
    pub files: &'a [(&'a str, &'a Source)],
    /// The first of them are the top levels of the files.
    pub units: Vec<Unit<'a>>,
    star_imports: Vec<(usize, String)>,
    methods: HashMap<&'a str, Vec<usize>>,
    links: usize,
    /// For each unit, a number that it shares with those that it leads to and that lead back to it.
    cycles: Vec<usize>,
}

impl<'a> Graph<'a> {
    pub fn new(files: &'a [(&'a str, &'a Source)]) -> Self {
        let units = (0..files.len()).map(|file| Unit { file, ..Unit::default() }).collect();
        let mut graph = Self {
            files,
            units,
            star_imports: Vec::new(),
            methods: HashMap::new(),
            links: 0,
            cycles: Vec::new(),
        };
        for (file, (_, source)) in files.iter().enumerate() {
            graph.collect(file, source.root(), 0);
        }
        for unit in 0..graph.units.len() {
            graph.link(unit);
        }
        let targets = graph.units.iter().map(|unit| unit.edges.iter().map(|edge| edge.0).collect());
        graph.cycles = components(&targets.collect::<Vec<_>>());
        graph
    }

    /// False if it has too many links, of which some were therefore left out.
    pub fn is_complete(&self) -> bool {
        self.links <= MAX_LINKS
    }

    pub fn source(&self, unit: usize) -> &'a Source {
        self.files[self.units[unit].file].1
    }

    /// The units that `path`, such as `f` or `Class.method`, names at the top of `file`.
    pub fn named(&self, file: usize, path: &str) -> Vec<usize> {
        let (first, member) =
            path.split_once('.').map_or((path, None), |(first, member)| (first, Some(member)));
        let found = self.units_of(&self.lookup(file, first));
        let Some(member) = member else { return found };
        let classes = found.into_iter().flat_map(|class| self.reach(&[class]));
        let mut members = classes
            .filter(|&class| self.is_class(class))
            .map(|class| self.units[class].scope.get(member));
        members
            .find_map(|bindings| bindings.map(|bindings| self.units_of(bindings)))
            .unwrap_or_default()
    }

    /// `roots` and all that they lead to, nearest first. A class among the roots leads to its methods.
    pub fn reach(&self, roots: &[usize]) -> Vec<usize> {
        let is_root: HashSet<&usize> = roots.iter().collect();
        let is_member = |&unit: &usize| {
            self.units[unit]
                .parent
                .is_some_and(|parent| is_root.contains(&parent) && self.is_class(parent))
        };
        let mut reached: Vec<usize> =
            roots.iter().copied().chain((0..self.units.len()).filter(is_member)).collect();
        let mut seen: HashSet<usize> = reached.iter().copied().collect();
        let mut next = 0;
        while let Some(&unit) = reached.get(next) {
            reached.extend(
                self.units[unit]
                    .edges
                    .iter()
                    .map(|edge| edge.0)
                    .filter(|target| seen.insert(*target)),
            );
            next += 1;
        }
        reached
    }

    /// A place where the function `unit` refers to something that leads back to it.
    pub fn way_back(&self, unit: usize) -> Option<Node<'a>> {
        if !self.units[unit].is_function {
            return None;
        }
        let mut edges = self.units[unit].edges.iter();
        edges.find(|(target, _)| self.cycles[*target] == self.cycles[unit]).map(|edge| edge.1)
    }

    fn is_class(&self, unit: usize) -> bool {
        self.units[unit].node.is_some_and(|node| node.kind() == "class_definition")
    }

    /// Gives `unit` the nodes under `top`, and makes units of the definitions among them.
    fn collect(&mut self, unit: usize, top: Node<'a>, depth: usize) {
        let source = self.source(unit);
        let mut pending = vec![top];
        while let Some(node) = pending.pop() {
            let is_top_level = self.units[unit].parent.is_none() || self.is_class(unit);
            let value = node
                .child_by_field_name("right")
                .filter(|value| is_top_level || value.kind() == "lambda");
            let left = node.child_by_field_name("left").filter(|left| left.kind() == "identifier");
            match (node.kind(), left, value) {
                _ if depth > MAX_NESTING => {}
                ("decorated_definition" | "function_definition" | "class_definition", ..) => {
                    self.define(unit, node, depth);
                    continue;
                }
                ("assignment", Some(left), Some(value)) => {
                    self.units[unit].nodes.push(node);
                    self.assign(unit, source.of(left), value, depth);
                    continue;
                }
                ("import_statement" | "import_from_statement", ..) => {
                    self.import(unit, node);
                    continue;
                }
                ("global_statement" | "nonlocal_statement", ..) => {
                    let names = children(node).into_iter().map(|name| source.of(name));
                    self.units[unit].not_own.extend(names);
                }
                ("type", ..) => continue,
                _ => {}
            }
            self.units[unit].nodes.push(node);
            for name in bound_names(source, node) {
                self.units[unit].scope.entry(name).or_insert_with(|| vec![Binding::Opaque]);
            }
            pending.extend(live_children(source, node).into_iter().rev());
        }
    }

    fn add_unit(&mut self, parent: usize, name: &'a str, node: Node<'a>, replaces: bool) -> usize {
        let unit = self.units.len();
        let is_function = matches!(node.kind(), "function_definition" | "lambda");
        let file = self.units[parent].file;
        self.units.push(Unit {
            file,
            name,
            node: Some(node),
            is_function,
            parent: Some(parent),
            ..Unit::default()
        });
        if self.is_class(parent) {
            self.methods.entry(name).or_default().push(unit);
        }
        let bindings = self.units[parent].scope.entry(name).or_default();
        if replaces {
            bindings.clear();
        }
        bindings.push(Binding::Unit(unit));
        unit
    }

    fn define(&mut self, parent: usize, whole: Node<'a>, depth: usize) {
        let node = whole.child_by_field_name("definition").unwrap_or(whole);
        let name = self.source(parent).field(node, "name").unwrap_or_default();
        // A later definition wins, unless it stands in a branch.
        let unit = self.add_unit(parent, name, node, whole.start_position().column == 0);
        self.units[parent].nodes.push(node);
        let decorators = children(whole).into_iter().filter(|child| child.kind() == "decorator");
        let parts =
            ["parameters", "superclasses", "body"].map(|field| node.child_by_field_name(field));
        for part in decorators.chain(parts.into_iter().flatten()) {
            self.collect(unit, part, depth + 1);
        }
    }

    fn assign(&mut self, parent: usize, name: &'a str, value: Node<'a>, depth: usize) {
        let source = self.source(parent);
        let inner = descendants(value, |node| node.kind() == "parenthesized_expression");
        let lambda = inner
            .into_iter()
            .find(|node| node.kind() == "lambda" && is_within_brackets(source, value, *node));
        // `f = memoise(f)` keeps the earlier `f` in play.
        let wraps = lambda.is_none()
            && descendants(value, |_| true).into_iter().any(|node| source.of(node) == name);
        let is_at_margin =
            value.parent().is_some_and(|assignment| assignment.start_position().column == 0);
        let has_lambda = descendants(value, |_| true).iter().any(|node| node.kind() == "lambda");
        let is_first = !self.units[parent].scope.contains_key(name);
        let unit = self.add_unit(parent, name, lambda.unwrap_or(value), !wraps && is_at_margin);
        self.units[unit].is_function |= has_lambda && is_first;
        self.collect(unit, value, depth + 1);
    }

    fn import(&mut self, unit: usize, node: Node<'a>) {
        let source = self.source(unit);
        let from = source.field(node, "module_name").map(|module| module.trim_start_matches('.'));
        if let Some(module) = from
            && children(node).iter().any(|child| child.kind() == "wildcard_import")
        {
            self.star_imports.push((self.units[unit].file, module.to_owned()));
            self.units[unit].outside.push((format!("{module}.*"), node));
        }
        for item in node.children_by_field_name("name", &mut node.walk()) {
            let written = source.field(item, "name").unwrap_or(source.of(item));
            let full = from.map_or(written.to_owned(), |module| format!("{module}.{written}"));
            let (name, meaning) = match (source.field(item, "alias"), written.split_once('.')) {
                (Some(alias), _) => (alias, full.clone()),
                (None, Some((package, _))) => (package, package.to_owned()),
                (None, None) => (written, full.clone()),
            };
            self.units[unit].scope.entry(name).or_default().push(Binding::Import(meaning));
            self.units[unit].outside.push((format!("{full}."), node));
        }
    }

    fn lookup(&self, unit: usize, name: &str) -> Vec<Binding> {
        let scopes = std::iter::successors(Some(unit), |&scope| self.units[scope].parent);
        let is_visible = |&scope: &usize| {
            scope == unit || !self.is_class(scope) || !self.units[unit].is_function
        };
        let found = scopes
            .filter(is_visible)
            .filter(|&scope| self.units[scope].scope.contains_key(name))
            .find(|&scope| !self.units[scope].not_own.contains(name))
            .map(|scope| &self.units[scope].scope[name]);
        found.cloned().unwrap_or_else(|| {
            let stars = self.star_imports.iter().filter(|(file, _)| *file == self.units[unit].file);
            stars.map(|(_, module)| Binding::Import(format!("{module}.*{name}"))).collect()
        })
    }

    /// Follows imports into the student's other files.
    fn units_of(&self, bindings: &[Binding]) -> Vec<usize> {
        let own =
            |binding: &Binding| if let Binding::Unit(unit) = binding { Some(*unit) } else { None };
        let imported = |path: &str| {
            let (module, name) = path.rsplit_once('.')?;
            let file = self
                .files
                .iter()
                .position(|(file, _)| *file == format!("{}.py", module.replace('.', "/")))?;
            self.units[file].scope.get(name.trim_start_matches('*'))
        };
        let mut units: Vec<usize> = bindings.iter().filter_map(own).collect();
        for binding in bindings {
            if let Binding::Import(path) = binding {
                units.extend(imported(path).into_iter().flatten().filter_map(own));
            }
        }
        units
    }

    fn link(&mut self, unit: usize) {
        let source = self.source(unit);
        let mut objects = HashSet::new();
        let mut cache: HashMap<&str, Vec<Binding>> = HashMap::new();
        for node in self.units[unit].nodes.clone() {
            if !self.is_complete() {
                return;
            }
            let mut bindings_of =
                |name| cache.entry(name).or_insert_with(|| self.lookup(unit, name)).clone();
            let (bindings, fallback) = match (node.kind(), node.child_by_field_name("object")) {
                ("identifier", _) => (bindings_of(source.of(node)), source.of(node).to_owned()),
                ("attribute", Some(object)) => {
                    objects.insert(object.id());
                    let member = source.field(node, "attribute").unwrap_or_default();
                    let text = Some(source.of(node)).filter(|text| text.len() <= MAX_PATH);
                    let (root, path) =
                        text.and_then(|text| text.split_once('.')).unwrap_or_default();
                    let is_path = text.is_some()
                        && path.chars().all(|c| c.is_alphanumeric() || "._".contains(c));
                    let mut bindings = if is_path { bindings_of(root) } else { Vec::new() };
                    bindings.retain_mut(|binding| match binding {
                        Binding::Import(module) if !module.contains('*') => {
                            *module = format!("{module}.{path}");
                            true
                        }
                        _ => false,
                    });
                    if bindings.is_empty() && !self.is_delegation(unit, object, member) {
                        bindings.extend(
                            self.methods
                                .get(member)
                                .into_iter()
                                .flatten()
                                .map(|method| Binding::Unit(*method)),
                        );
                    }
                    (bindings, format!(".{member}"))
                }
                _ => continue,
            };
            self.links += bindings.len();
            let mut targets = self.units_of(&bindings);
            let is_own = !targets.is_empty();
            // `f.cache` reads from a function, and does not run it.
            targets.retain(|&target| {
                !(objects.contains(&node.id()) && self.units[target].is_function)
            });
            for class in targets.clone().into_iter().filter(|&target| self.is_class(target)) {
                targets.extend(
                    self.units[class]
                        .scope
                        .get("__init__")
                        .map_or(Vec::new(), |init| self.units_of(init)),
                );
            }
            let this = &mut self.units[unit];
            this.edges.extend(targets.into_iter().map(|target| (target, node)));
            if !is_own {
                let imports = bindings.iter().filter_map(|binding| {
                    if let Binding::Import(path) = binding { Some(path) } else { None }
                });
                this.outside.extend(imports.map(|path| (path.clone(), node)));
                if bindings
                    .iter()
                    .all(|binding| matches!(binding, Binding::Import(path) if path.contains('*')))
                {
                    this.outside.push((fallback, node));
                }
            }
        }
    }

    /// `super().add(x)` in `add`, or `self.items.pop()` in `pop`, is no call of the method itself.
    fn is_delegation(&self, unit: usize, object: Node, member: &str) -> bool {
        const OF_BUILT_IN_TYPES: [&str; 14] = [
            "append", "add", "pop", "sort", "remove", "extend", "clear", "copy", "get", "update",
            "index", "reverse", "items", "keys",
        ];
        let object = self.source(unit).of(object);
        let is_parent_class = object.starts_with("super(") || member == "__init__";
        self.units[unit].name == member
            && (is_parent_class || object != "self" && OF_BUILT_IN_TYPES.contains(&member))
    }
}

fn is_within_brackets(source: &Source, outer: Node, inner: Node) -> bool {
    source.of(outer).trim_matches(|c: char| "()".contains(c) || c.is_whitespace()).len()
        <= source.of(inner).len()
}

/// The children that can run and that mean something: not the names of attributes and keywords.
fn live_children<'a>(source: &Source, node: Node<'a>) -> Vec<Node<'a>> {
    let mut live = children(node);
    let without = |field| node.child_by_field_name(field);
    let skipped = match node.kind() {
        "attribute" => without("attribute"),
        "keyword_argument" => without("name"),
        "if_statement" if matches!(source.field(node, "condition"), Some("False" | "0")) => {
            without("consequence")
        }
        "block" => {
            let end = live.iter().position(|statement| {
                matches!(statement.kind(), "return_statement" | "raise_statement")
            });
            live.truncate(end.map_or(live.len(), |end| end + 1));
            None
        }
        _ => None,
    };
    live.retain(|child| Some(*child) != skipped);
    live
}

/// The variables that `node` itself binds.
fn bound_names<'a>(source: &'a Source, node: Node<'a>) -> Vec<&'a str> {
    let target = match node.kind() {
        "assignment" | "augmented_assignment" | "for_statement" | "for_in_clause" => {
            node.child_by_field_name("left")
        }
        "named_expression" | "default_parameter" | "typed_default_parameter" => {
            node.child_by_field_name("name")
        }
        "parameters" | "lambda_parameters" | "as_pattern_target" => Some(node),
        _ => None,
    };
    let holds_names =
        |node: Node| node.kind().contains("pattern") || node.kind() == "typed_parameter";
    let target = target.filter(|target| !matches!(target.kind(), "attribute" | "subscript"));
    let parts = target.into_iter().flat_map(|target| descendants(target, holds_names));
    parts.filter(|part| part.kind() == "identifier").map(|part| source.of(part)).collect()
}
