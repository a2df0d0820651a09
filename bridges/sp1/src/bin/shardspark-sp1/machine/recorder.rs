//! An AIR builder that keeps what it is told, as symbolic expressions.
//!
//! SP1's symbolic builder cannot serve: it labels preprocessed columns as main ones and drops
//! lookups.

use slop_air::{AirBuilder, AirBuilderWithPublicValues, PairBuilder};
use slop_matrix::dense::RowMajorMatrix;
use slop_uni_stark::{Entry, SymbolicExpression, SymbolicVariable};
use sp1_core_machine::air::TrivialOperationBuilder;
use sp1_hypercube::{
    air::{AirInteraction, InteractionScope, MessageBuilder},
    PROOF_MAX_NUM_PVS,
};

use crate::sp1::F;

pub type Expression = SymbolicExpression<F>;
type Variable = SymbolicVariable<F>;

pub struct Recorder {
    preprocessed: Vec<Variable>,
    main: Vec<Variable>,
    public: Vec<Variable>,
    pub constraints: Vec<Expression>,
    pub sends: Vec<AirInteraction<Expression>>,
    pub receives: Vec<AirInteraction<Expression>>,
}

impl Recorder {
    pub fn new(preprocessed_width: usize, main_width: usize) -> Self {
        let variables = |entry, count| (0..count).map(|i| Variable::new(entry, i)).collect();
        Self {
            preprocessed: variables(Entry::Preprocessed { offset: 0 }, preprocessed_width),
            main: variables(Entry::Main { offset: 0 }, main_width),
            public: variables(Entry::Public, PROOF_MAX_NUM_PVS),
            constraints: Vec::new(),
            sends: Vec::new(),
            receives: Vec::new(),
        }
    }
}

impl AirBuilder for Recorder {
    type F = F;
    type Expr = Expression;
    type Var = Variable;
    type M = RowMajorMatrix<Variable>;

    fn main(&self) -> Self::M {
        RowMajorMatrix::new_row(self.main.clone())
    }

    fn is_first_row(&self) -> Expression {
        Expression::IsFirstRow
    }

    fn is_last_row(&self) -> Expression {
        Expression::IsLastRow
    }

    fn is_transition_window(&self, _size: usize) -> Expression {
        Expression::IsTransition
    }

    fn assert_zero<I: Into<Expression>>(&mut self, constraint: I) {
        self.constraints.push(constraint.into());
    }
}

impl PairBuilder for Recorder {
    fn preprocessed(&self) -> Self::M {
        RowMajorMatrix::new_row(self.preprocessed.clone())
    }
}

impl AirBuilderWithPublicValues for Recorder {
    type PublicVar = Variable;

    fn public_values(&self) -> &[Variable] {
        &self.public
    }
}

impl MessageBuilder<AirInteraction<Expression>> for Recorder {
    fn send(&mut self, message: AirInteraction<Expression>, _scope: InteractionScope) {
        self.sends.push(message);
    }

    fn receive(&mut self, message: AirInteraction<Expression>, _scope: InteractionScope) {
        self.receives.push(message);
    }
}

impl TrivialOperationBuilder for Recorder {}
